/* From clang's raw output to one clean function. Inlining makes helpers and structs disappear, and
 * the usual scalar passes make the counts those of optimised code. Nothing is vectorised. */
#ifndef REWRITE_WORKER_IR_LOWER_H
#define REWRITE_WORKER_IR_LOWER_H

#include "rewrite/worker/ir/kernel.h"

/* Inlines and cleans. `gentle` leaves out the passes that invent unusual types. */
void lower(struct kernel *kernel, bool gentle);
void inline_everything(struct kernel *kernel);

#endif
