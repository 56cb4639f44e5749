/* Whether a CPU's driver vectorised a kernel. Each function gives how many floats fit the vectors
 * that the kernel works in, 1 if it works on single numbers, or NAN if that cannot be told. */
#pragma once

#include "base/error.h"
#include "clroof/cancel.h"

/* From the build log of Intel's CPU runtime. */
double cpu_width_in_log(const char *log, const char *kernel);

/* From the shared library that PoCL made for a launch, by objdump. `error` is set only if that
 * cannot be run. */
double cpu_width_of_library(const char *path, const char *kernel, const clroof_cancel *cancel,
                            clroof_error *error);

/* From objdump's listing of a work-group's function. Only x86 is understood. */
double cpu_width_of_listing(const char *listing);
