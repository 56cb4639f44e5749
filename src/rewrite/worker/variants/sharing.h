/* Each stand-in costs the math variant an instruction that the kernel does not have, so loads share
 * as few as they can without any two operations becoming the same. */
#pragma once

#include "rewrite/worker/ir/kernel.h"

enum { UNSHARED = -1 };

/* A slot for each node in `replaced`: those of one block, type and slot may have one value. Without
 * `share`, as when the compiler may reassociate, all are UNSHARED. */
const int *share_stand_ins(struct kernel *kernel, const bool *replaced, bool share);
