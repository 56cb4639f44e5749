/* From a recording to the "application" and "kernels" of a result (docs/profile.md). */
#ifndef COMMAND_PROFILE_SUMMARY_H
#define COMMAND_PROFILE_SUMMARY_H

#include "base/json.h"
#include "command/profile/recording.h"

enum { SMALL_TRANSFER_BYTES = 64000, LARGE_TRANSFER_BYTES = 4000000 };

struct amount {
    uint64_t count, bytes;
    uint64_t timed_bytes; /* of those that `seconds` covers */
    double seconds;
};

enum part { PART_KERNELS, PART_TRANSFERS, PART_BUILDS, PART_LAUNCHES, PART_HOST, PART_COUNT };

/* What the verdict and the findings rest on. */
struct tally {
    struct amount kinds[EVENT_WAIT + 1];
    struct amount small, large[2]; /* writes and reads; large ones apart, in that order */
    struct amount unchanged;       /* uploads that changed nothing */
    struct amount resent; /* uploads of the same data, which a kernel may have overwritten */
    struct amount rebuilt, deferred;
    uint64_t untimed, unfinished; /* launches without a time; those of them that never ended */
    const char *first_unfinished; /* the first kernel that did not end */
    uint64_t estimated;           /* launches that were given the time of one like them */
    bool incomplete;              /* recording stopped before the program did */
    double parts[PART_COUNT], wall_s, capture_s;
    double peaks[2]; /* the ceilings for writes and reads, or NAN */
};

/* tally.c. Fills all but the parts and peaks, and the totals of the recording's kernels. */
bool tally_events(struct tally *tally, struct recording *recording, clroof_error *error);

/* A kernel's entry as the application saw it. */
json_t *tally_kernel(const struct tally *tally, struct profiled *kernel);
void tally_json(const struct tally *tally, json_t *application);

/* parts.c. Divides the run among the parts, and puts "time" and "idle". */
bool parts_divide(struct tally *tally, const struct recording *recording, json_t *application,
                  clroof_error *error);
const char *part_name(enum part part);

/* findings.c. Puts "verdict" and "findings". */
void judge_application(const struct tally *tally, json_t *application);

/* timeline.c */
json_t *timeline_json(const struct recording *recording, clroof_error *error);
bool timeline_write_trace(const struct recording *recording, const char *path, clroof_error *error);

/* One size for each dimension; null if they are 0. */
json_t *sizes_json(const uint64_t *sizes, uint32_t dimensions);

#endif
