/* The logs of all the application's processes, read as one. Only definitions are held in memory:
 * commands are read from disk for each walk, so that millions of them cost little. */
#ifndef COMMAND_PROFILE_RECORDING_H
#define COMMAND_PROFILE_RECORDING_H

#include "base/arena.h"
#include "base/error.h"
#include "capture/record.h"
#include "capture/table.h"

/* Starts as { 0 }; free `items` at the end. */
struct list {
    void *items;
    size_t count, capacity;
};

/* A zeroed item of `size` bytes at the end, or NULL. */
void *list_append(struct list *list, size_t size);

/* A queue of one process. Track 0 is the host. */
struct track {
    size_t index, process;
    unsigned queue;
    const char *device, *platform;
    bool untrusted; /* its event clock is wrong, so its commands have no times */
    /* The evidence on its clock. */
    int64_t offset; /* from its clock to the host's */
    uint64_t timed, backwards, instant;
    struct command_record first, last;
};

/* A kernel on one kind of device, in all processes. */
struct profiled {
    size_t index;
    const char *name;
    const struct track *track; /* the first that ran it */
    uint64_t program;
    enum origin origin;
    struct shape *shapes;
    struct saved_launch *snapshots;
    /* Filled by tally(). */
    uint64_t launches, estimated;
    double total_s, items;
    double typical_s; /* half of its time went to launches no longer than this */
    const struct shape *main_shape;
};

struct shape {
    struct shape *next;
    struct profiled *kernel;
    struct shape_record sizes;
    uint64_t launches;
    double total_s;
    struct list times; /* float */
    double latest_s;   /* during a walk, the last time that was measured */
};

struct saved_launch {
    struct saved_launch *next;
    const char *log;
    const struct shape *shape;
    const struct snapshot_record *record;
};

struct recording {
    uint64_t started;
    double duration_s;
    struct list logs;    /* private */
    struct list tracks;  /* struct track * */
    struct list kernels; /* struct profiled * */
    struct table merged;
    struct arena arena;
};

enum { EVENT_BUILD = COMMAND_KINDS, EVENT_WAIT };

/* Times are seconds since the program started. */
struct event {
    int kind; /* a command_kind, or one of the above */
    unsigned flags;
    size_t track, process;
    double entered, left; /* the host's call */
    double start, end;    /* the work; NAN if unknown */
    uint64_t bytes;
    struct shape *shape; /* of a launch, or of the launch that a build was put off until */
    uint64_t program;    /* of a build, or 0 */
    uint32_t buffer;
    enum origin origin;
};

/* Free the recording either way. */
bool recording_open(struct recording *recording, const char *folder, uint64_t started,
                    uint64_t ended, clroof_error *error);
void recording_free(struct recording *recording);

/* Returns false only when memory runs out. */
typedef bool event_visitor(void *context, const struct event *event);

/* Visits each process's events in the order in which their calls returned. */
bool recording_walk(const struct recording *recording, event_visitor *visit, void *context,
                    clroof_error *error);

static inline struct track *track_at(const struct recording *recording, size_t index)
{
    return ((struct track **)recording->tracks.items)[index];
}

static inline struct profiled *kernel_at(const struct recording *recording, size_t index)
{
    return ((struct profiled **)recording->kernels.items)[index];
}

/* "kernel", "write", "build" and so on. */
const char *kind_name(int kind);

/* clocks.c: weighs one command, and at the end decides whether the track's clock can be used. */
void clock_observe(struct track *track, const struct command_record *command);
void clock_judge(struct track *track);

#endif
