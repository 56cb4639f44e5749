/* What a translated kernel asks of the device's OpenCL C, and how it gets that. */
#pragma once

#include "rewrite/worker/ir/kernel.h"

/* The build options for its variants: its floating-point flags, the OpenCL C that it needs, and
 * those of the "compile" request's options that the device will know. */
json_t *options_for(struct kernel *kernel, const json_t *request);

/* After indexing and mark_origins(): the signature's "substitutes", which emit/substitutes.h reads.
 * Refuses the kernel if there can be none. */
json_t *substitutes_for(struct kernel *kernel, const json_t *device);
