/* Arithmetic, comparisons, casts and vector shuffles as expressions. Vectors of standard types
 * stay vectors, for CPUs' sake; anything else is written lane by lane. */
#ifndef REWRITE_WORKER_EMIT_ARITHMETIC_H
#define REWRITE_WORKER_EMIT_ARITHMETIC_H

#include "rewrite/worker/emit/emit.h"

const char *expression_for(struct emitter *e, LLVMValueRef value);

#endif
