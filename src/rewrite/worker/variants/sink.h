/* What the variants that remove work have in common. A compiler deletes whatever reaches no
 * output, so values that must be computed or loaded are added into integer sums, which do.
 *
 * These variants take three extra arguments: scratch memory, a zero and a seed. */
#pragma once

#include "rewrite/worker/emit/emit.h"

struct sink {
    LLVMTypeRef sums[24]; /* one for each shape of value, so that adding to it is one instruction */
    size_t sum_count;
    size_t added_count; /* for a mark: no later sum has anything added to it */
    /* A GPU stores the sums under a condition that is never true. That would keep a CPU driver from
     * vectorising, so there each item stores to local memory, which stays in its core's cache. */
    bool local;
    /* The sums start at the seed, so that storing one is never a plain copy; else at 0. */
    bool seeded;
};

/* Returns the variant's extra parameters. */
const char *sink_start(struct kernel *kernel, struct sink *sink, const json_t *request);

void sink_add(struct emitter *e, struct sink *sink, LLVMValueRef value);
void sink_add_constant(struct emitter *e, struct sink *sink, unsigned constant);

/* Forgets what was added so far. */
void sink_restart(struct emitter *e, const struct sink *sink);

/* The first goes at the head of a loop. The second, within it, forgets what was added since. */
void sink_mark(struct emitter *e, const struct sink *sink, int loop);
void sink_rewind(struct emitter *e, const struct sink *sink, int loop);

/* A value of `type` that depends on everything added so far. */
const char *sink_value(struct emitter *e, struct sink *sink, LLVMTypeRef type);

/* Declares the sum for `type` ahead of use, so that earlier code in a loop sees it too. */
size_t sink_prepare(struct emitter *e, struct sink *sink, LLVMTypeRef type);

/* Sends the sums to the scratch memory. */
void sink_drain(struct emitter *e, struct sink *sink);

/* Keeps the kernel's local arrays allocated though nothing uses them, since on a GPU their size
 * decides how many work-groups run at once. */
void keep_local_arrays(struct emitter *e);
