/* What the math variant computes on in place of loaded data.
 *
 * A stand-in is a private variable that is nudged by a run-time zero whenever its block runs, so
 * the compiler can neither fold nor hoist what depends on it. Each nudge costs an instruction, so
 * loads share as few stand-ins as they can without any two operations becoming the same. */
#ifndef REWRITE_WORKER_VARIANTS_STAND_INS_H
#define REWRITE_WORKER_VARIANTS_STAND_INS_H

#include "rewrite/worker/ir/kernel.h"

/* For each node in `replaced`, which of its type's stand-ins it takes in its block. A negative one
 * is nudged again for each use, which gives a value of its own without a register of its own.
 * Without `share`, as when the compiler may reassociate, all are of that kind. */
const int *choose_stand_ins(struct kernel *kernel, const bool *replaced, bool share);

#endif
