/* Totals for each kernel, launch shape and kind of event. */
#pragma once

#include "recording/recording.h"
#include "result/kernel.h"
#include "result/roof.h"

enum { SMALL_TRANSFER_BYTES = 64000, LARGE_TRANSFER_BYTES = 4000000 };

struct amount {
    uint64_t count, bytes;
    uint64_t timed_bytes; /* of those that `seconds` covers */
    double seconds;
};

struct tally {
    struct amount kinds[EVENT_KINDS];
    struct amount small;              /* writes and reads */
    struct amount large[EVENT_KINDS]; /* likewise, each under its kind */
    struct amount unchanged;          /* uploads that changed nothing */
    struct amount resent; /* uploads of the same data, which a kernel may have overwritten */
    struct amount rebuilt, deferred;
    memory_list memory;
    uint64_t untimed, unfinished; /* launches without a time; those of them that never ended */
    const char *first_unfinished; /* the first kernel that did not end */
    uint64_t estimated;           /* launches that were given the time of one like them */
    bool incomplete;              /* recording stopped before the program did; the caller's */
};

/* Also fills the times of the recording's kernels and shapes, and sorts both by falling time. */
bool tally_events(struct tally *tally, struct recording *recording, clroof_error *error);

/* A kernel's entry as the application saw it. */
struct kernel_result *tally_kernel(const struct tally *tally, const struct recorded_kernel *kernel,
                                   struct arena *arena);

/* Fills the counts, transfers and builds. `roof` has the transfers' ceilings, or is NULL. */
void tally_application(const struct tally *tally, const struct roof *roof,
                       struct application *application, struct arena *arena);
