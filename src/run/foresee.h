/* Telling the device's builders (device/builders.h) what a run is going to build. */
#pragma once

#include "run/run.h"

/* Lets the device's builders compile the kernel for the run's groups. */
void run_foresee(struct run *run);

/* The same for what variant_build() will be asked. `global` is NULL for the run's own range.
 * `extra` are the arguments after the kernel's, and have no objects but ARG_SCRATCH. */
void variant_foresee(struct run *run, const char *variant, json_t *settings, const uint64_t *global,
                     const struct call_arg *extra, size_t extra_count);
