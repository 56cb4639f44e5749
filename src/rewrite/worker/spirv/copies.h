/* An asynchronous copy becomes a loop that the work-group shares, and waiting becomes a barrier, as
 * cl/variants/prelude.cl has it for OpenCL C. */
#pragma once

#include "rewrite/worker/ir/kernel.h"

void lower_group_copies(struct kernel *kernel);
