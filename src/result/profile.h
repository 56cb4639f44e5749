/* What `clroof profile` adds to a result; docs/profile.md says what each key means. */
#pragma once

#include "result/finding.h"
#include "result/next.h"

/* Each moment of a run counts under the first of these that applies. */
enum time_part {
    PART_UNKNOWN,
    PART_KERNELS,
    PART_TRANSFERS,
    PART_BUILDS,
    PART_LAUNCHES,
    PART_HOST,
    PART_COUNT
};

enum event_kind {
    EVENT_UNKNOWN,
    EVENT_KERNEL,
    EVENT_WRITE, /* the first transfer */
    EVENT_READ,
    EVENT_COPY,
    EVENT_FILL,
    EVENT_MAP,
    EVENT_UNMAP,
    EVENT_MIGRATE,
    EVENT_CREATE,  /* the last transfer: a buffer made from host data */
    EVENT_CAPTURE, /* clroof's own copying */
    EVENT_BUILD,
    EVENT_WAIT,
    EVENT_KINDS
};

enum capture_method { METHOD_UNKNOWN, METHOD_LAYER, METHOD_PRELOAD, METHOD_LOADER };
enum program_form { FORM_UNKNOWN, FORM_BINARY, FORM_IL, FORM_SOURCE };

enum memory_kind {
    MEMORY_UNKNOWN,
    MEMORY_BUFFER,
    MEMORY_HOST_BUFFER,
    MEMORY_IMAGE,
    MEMORY_SVM,
    MEMORY_DEVICE,
    MEMORY_SHARED,
    MEMORY_HOST,
    MEMORY_SYSTEM,
    MEMORY_KINDS
};

/* Allocations of one kind, and the transfers that they had. */
struct memory_total {
    enum memory_kind kind;
    double allocations, bytes, transfers, moved_bytes, moved_s;
};
typedef LIST(struct memory_total) memory_list;

struct transfer_total {
    enum event_kind kind;
    double count, bytes, total_s, rate, peak, share;
};

struct idle_gap {
    double start_s, duration_s;
    const char *after, *before; /* a kernel's name, or a kind of transfer */
    enum time_part cause;
};

/* One event, or `count` neighbours of one kind on one track. */
struct timeline_event {
    uint64_t track;
    enum event_kind kind;
    const char *name;
    double start_s, duration_s, bytes, count, busy_s;
};

struct event_timeline {
    double duration_s;
    bool merged;
    string_list tracks;
    LIST(struct timeline_event) events;
};

struct application {
    string_list command;
    double exit_status, signal;
    enum capture_method method;
    double processes, launches, waits;
    double wall_s, capture_s;
    double startup_s, shutdown_s; /* parts of the host's time, which the verdict leaves out */
    struct {
        double part_s[PART_COUNT];
    } time;
    struct {
        enum time_part bound;
        double share;
        const char *reason;
    } verdict;
    LIST(struct transfer_total) transfers;
    memory_list memory;
    struct {
        double count, total_s, repeated, repeated_s, deferred_s;
    } builds;
    struct {
        double total_s, count;
        LIST(struct idle_gap) gaps;
    } idle;
    finding_list findings;
    first_step_list first_steps;
    string_list notes;
    struct event_timeline timeline;
};

/* A kernel's launches at one size. Without a global size it stands for all that were too many to
 * tell apart; without a local size, the driver chose. */
struct shape_total {
    size_list global, local;
    double launches, total_s, median_s;
};

struct replayed_launch {
    double launch, time_s;
    const char *saved;
};

/* A kernel as the application ran it. */
struct kernel_profile {
    const char *device;
    const char *symbol; /* NULL if it is the name */
    enum program_form origin;
    double total_s, share, median_s, min_s, max_s, untimed, estimated;
    double shape_count;
    LIST(struct shape_total) shapes;
    memory_list memory;
    bool analysed;
    const char *reason;
    struct replayed_launch *replayed;
};

/* A part's time without start-up and shutdown; and the sum of those for all parts. */
double judged_part(const struct application *application, enum time_part part);
double judged_whole(const struct application *application);

extern const struct schema time_part_schema, event_kind_schema, memory_kind_schema,
    memory_total_schema, application_schema, replayed_launch_schema, kernel_profile_schema;
