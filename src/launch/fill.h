/* Producing any stretch of an argument's first contents. */
#pragma once

#include "launch/plan.h"

/* Writes `size` bytes of a buffer's or image's first contents, from any byte `offset`. They depend
 * on the argument's name and on the offset alone, so a buffer that grows keeps its start. */
bool plan_fill(const struct plan_arg *arg, uint64_t offset, void *out, size_t size,
               clroof_error *error);
