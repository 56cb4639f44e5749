/* Launching some of a run's work-groups, in the shape that `traffic` gives them, under a variant
 * that notes their accesses. Where groups depend on each other all run, and only those are noted.
 */
#pragma once

#include "model/traffic.h"
#include "run/run.h"

/* Let the device's builders compile the variants, for the run's own groups. */
void foresee_trace(struct run *run);
void foresee_census(struct run *run); /* only on a GPU, since it is not rehearsed */

/* Builds "trace" or "census", to run about `groups` groups in all. The run owns the program. */
handle excerpt_build(struct run *run, const struct traffic *traffic, const char *variant,
                     uint64_t groups, clroof_error *error);

/* Launches `groups` groups. `extra` follows the kernel's arguments and the true number of groups.
 */
bool excerpt_launch(const struct run *run, const struct traffic *traffic, handle program,
                    uint64_t groups, const struct call_arg *extra, size_t extra_count,
                    clroof_error *error);

/* A buffer with these contents, for device_release(). */
handle excerpt_input(struct device *device, const void *data, size_t bytes, clroof_error *error);

/* What the trace variant is to log; model/trace.h has the terms. */
struct log_request {
    const uint64_t *groups; /* ascending */
    uint32_t count, capacity;
    uint32_t dense, seed;   /* loops are thinned after 2 to the power of `dense` iterations */
    const uint32_t *limits; /* and cut after these, by their headers' numbers; or NULL */
};

/* Returns the groups' logs, for g_free(). */
uint64_t *excerpt_logs(const struct run *run, const struct traffic *traffic, handle program,
                       const struct log_request *request, clroof_error *error);

/* The most records that any of those work-items had for its log. */
uint64_t longest_log(const uint64_t *words, size_t items, size_t capacity);
