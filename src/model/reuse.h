/* How often a work-group loads the same global data. */
#pragma once

#include "model/trace.h"
#include "rewrite/outline.h"

struct reuse {
    double loads, distinct;
};

/* Adds one group to `reuse`, which has an entry for each object. Only buffers that the kernel
 * never writes are counted. */
void reuse_add_group(struct reuse *reuse, const struct outline *outline,
                     const struct group_trace *trace);
