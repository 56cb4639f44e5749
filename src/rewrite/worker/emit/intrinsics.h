/* LLVM's intrinsics, which its passes make out of plain arithmetic, as OpenCL C again. */
#pragma once

#include "rewrite/worker/emit/emit.h"

const char *intrinsic_for(struct emitter *e, const struct node *node);
