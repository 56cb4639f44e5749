/* Generic pointers, which C++ uses for everything and OpenCL C 1.2 lacks. LLVM infers their spaces
 * only for a real target. */
#pragma once

#include "rewrite/worker/ir/kernel.h"

bool has_generic_pointers(const struct kernel *kernel);

/* Gives each one its own space, unless it may be in several. Variables must have become values. */
void resolve_generic_pointers(struct kernel *kernel);
