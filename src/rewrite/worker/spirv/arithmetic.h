/* Undoes two things that happen to arithmetic on its way to SPIR-V, and that would make the counts
 * differ from those of the source. */
#pragma once

#include "rewrite/worker/ir/kernel.h"

void restore_arithmetic(struct kernel *kernel);
