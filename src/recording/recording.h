/* The logs of all the application's processes, read as one. Only definitions are held in memory:
 * commands are read from disk for each walk (events.h), so that millions of them cost little. */
#pragma once

#include "launch/geometry.h"
#include "recording/queue_clock.h"
#include "result/profile.h"

/* What a log's ids stand for. */
typedef LIST(void *) id_list;

/* A buffer, an image, or SVM or USM. Its transfers are filled in by tally_events(). */
struct allocation {
    enum memory_kind kind;
    uint64_t bytes, transfers, moved_bytes;
    double moved_s; /* NAN if one of them has no time */
};
typedef LIST(struct allocation *) allocation_list;

struct process_log {
    const char *path;
    size_t process;   /* from 1 */
    uint64_t records; /* when it was opened; a process that outlives the program may add more */
    id_list tracks;   /* by the id of their queue */
    id_list allocations;
};

/* A queue of one process. Track 0 is the host. */
struct track {
    size_t index, process;
    unsigned queue;
    const char *device, *platform;
    struct queue_clock clock;
    bool untrusted; /* its clock is wrong, so its commands have no times */
    id_list shapes; /* those launched on it, by their ids in its log */
};

/* The launches of a kernel or of a shape. Filled by tally_events(). */
struct launch_times {
    uint64_t launches, timed;
    double total_s, min_s, median_s, max_s;
    double typical_s; /* half of the time went to launches no longer than this */
    uint64_t ranked;  /* while they are taken in rising order: how many so far, and their sum */
    double ranked_s;
};

/* A kernel's launches at one size. */
struct launch_shape {
    struct recorded_kernel *kernel;
    struct range range; /* without dimensions for the shapes beyond MAX_SHAPES */
    struct launch_times times;
    double latest_s; /* during a walk, the last time that was measured */
    size_t process;  /* while logs are read, the last that launched it */
    uint64_t later;  /* how many timed launches were not a process's first */
    double later_s;  /* the longest of those */
};

/* A launch whose arguments the recorder tried to copy. */
struct saved_launch {
    const char *log;
    const struct snapshot_record *record;
    const struct launch_shape *shape;
};

/* A kernel on one kind of device, in all processes. */
struct recorded_kernel {
    size_t index;
    const char *name;
    const struct track *track; /* the first that ran it */
    uint64_t program;
    enum program_form form;
    const char *symbol; /* the driver's name for it */
    allocation_list allocations;
    bool migrates; /* some of them are shared USM */
    LIST(struct launch_shape *) shapes;
    LIST(struct saved_launch) saved;
    struct launch_times times;
    uint64_t estimated;
    double preparing_s; /* what its first launches' events hold besides its work */
    double items;
};

struct recording {
    uint64_t started, records;
    double duration_s;
    LIST(struct process_log) logs;
    LIST(struct track *) tracks;
    LIST(struct recorded_kernel *) kernels;
    allocation_list allocations;
    struct arena *arena;
};

/* What it holds lives in `arena`, so a result there may keep its names. */
bool recording_open(struct recording *recording, const char *folder, uint64_t started,
                    uint64_t ended, struct arena *arena, clroof_error *error);

/* Some drivers compile, or start their threads, within the event of a first launch. */
static inline bool outlasts_its_work(double first_s, double work_s)
{
    return first_s > 10 * work_s + 1e-3;
}

/* How much of a launch that took `seconds` was the kernel's own, going by later ones of its size.
 */
double launch_own_time(const struct launch_shape *shape, double seconds);

/* NULL if there is none. */
void *with_id(const id_list *list, uint32_t id);
