/* What the math variant computes on in place of loaded data.
 *
 * Each type has a clock, which differs between work-items, and advances in every turn of a loop by
 * a zero that is known only at run time. A block's first stand-in comes from the clock, so the
 * compiler can neither fold nor hoist what depends on it, yet can vectorise the loop as it did the
 * loads. Each later one comes from the one before. Were they alike and independent, a CPU driver
 * would pack them into a short vector, and then refuse to vectorise across work-items. */
#pragma once

#include "rewrite/worker/emit/emit.h"

struct stand_ins {
    const bool *replaced; /* for each node */
    const int *slots;     /* for each replaced node, from share_stand_ins() */
    int *clocks;          /* likewise, the first replaced node of its type */
};

/* `share` is as for share_stand_ins(). */
struct stand_ins stand_ins_choose(struct kernel *kernel, const bool *replaced, bool share);

/* For a variant's prologue, and for the start of each block. */
void stand_ins_declare(struct emitter *e, const struct stand_ins *stand_ins);
void stand_ins_advance(struct emitter *e, const struct stand_ins *stand_ins, int block);

const char *stand_in_for(struct emitter *e, const struct stand_ins *stand_ins,
                         const struct node *node);
