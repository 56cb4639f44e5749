/* The built-ins of OpenCL C 2.0 that a kernel from SPIR-V calls, on a device that lacks them. They
 * stay calls in the IR, so counts are the same on every device, and become functions of
 * cl/variants/substitutes.cl only here. The signature's "substitutes" says which are needed. */
#pragma once

#include "rewrite/worker/emit/emit.h"

/* What to write for the call, whose operands have these `names`; NULL if it stays as it is. */
const char *substitute_for(struct emitter *e, const struct node *node, const char *const *names);
