/* Programs from SPIR-V. The parent binds such a kernel as it does a variant; the program's `entry`
 * says how that becomes the kernel's own name and arguments. */
#pragma once

#include "device/worker/worker.h"

worker_handler serve_build_spirv;

/* What the driver calls the request's "kernel". */
const char *kernel_symbol(const struct object *program, const json_t *request);

/* Writes the pointers that belong inside structs into those and drops them from `args`, and gives
 * an "offset" to those that point into their buffers. Does nothing for other programs. */
cl_int place_pointers(const struct worker *worker, const struct object *program, cl_kernel kernel,
                      json_t *args);
