/* Telling the device's builders (device/builders.h) what a run is going to build. */
#pragma once

#include "run/run.h"

/* Lets the device's builders compile a program that the run will build soon. `extra` are the
 * arguments after the kernel's own, and have no objects. */
void run_foresee(struct run *run, const char *source, const char *options,
                 const struct call_arg *extra, size_t extra_count);

/* The same for what variant_build() will be asked. */
void variant_foresee(struct run *run, const char *variant, json_t *settings,
                     const struct call_arg *extra, size_t extra_count);
