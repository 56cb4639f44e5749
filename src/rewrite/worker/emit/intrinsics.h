/* LLVM's intrinsics, which its passes make out of plain arithmetic, as OpenCL C again. */
#ifndef REWRITE_WORKER_EMIT_INTRINSICS_H
#define REWRITE_WORKER_EMIT_INTRINSICS_H

#include "rewrite/worker/emit/emit.h"

const char *intrinsic_for(struct emitter *e, const struct node *node);

#endif
