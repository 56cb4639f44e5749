/* What the variants that remove work have in common. A compiler deletes whatever reaches no
 * output, so values that must be computed or loaded are added into integer sums, which do.
 *
 * These variants take three extra arguments: a scratch buffer, a zero and a seed. */
#ifndef REWRITE_WORKER_VARIANTS_SINK_H
#define REWRITE_WORKER_VARIANTS_SINK_H

#include "rewrite/worker/emit/emit.h"

#define SINK_PARAMS "global uint *clroof_sink, uint clroof_zero, uint clroof_seed"

/* One sum for each shape of value, so that adding to it is one instruction. */
struct sink {
    LLVMTypeRef sums[24];
    size_t sum_count;
};

void sink_add(struct emitter *e, struct sink *sink, LLVMValueRef value);

/* A value of `type` that depends on everything added so far. */
const char *sink_value(struct emitter *e, struct sink *sink, LLVMTypeRef type);

/* Declares the sum for `type` ahead of use, so that earlier code in a loop sees it too. */
size_t sink_prepare(struct emitter *e, struct sink *sink, LLVMTypeRef type);

/* Sends the sums to the scratch buffer: under a condition that is never true, or else always. */
void sink_drain(struct emitter *e, struct sink *sink, bool guarded);

/* Keeps the kernel's local arrays allocated though nothing uses them, since on a GPU their size
 * decides how many work-groups run at once. */
void keep_local_arrays(struct emitter *e);

/* Sets the reply's "operations" and "bytes": for each block, the work on data and the traffic
 * outside private memory among the nodes in `kept`, or among all if it is NULL. */
void describe_remainder(const struct kernel *kernel, const bool *kept, json_t *reply);

#endif
