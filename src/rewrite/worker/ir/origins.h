/* What a kernel's addresses and branches depend on. */
#pragma once

#include "rewrite/worker/ir/kernel.h"

/* Sets `origins` in every site and block, and `in_memory` in every private array. It follows values
 * through variables, not through memory. */
void mark_origins(struct kernel *kernel);
