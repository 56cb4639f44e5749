/* Arithmetic, comparisons, casts and vector shuffles as expressions. Vectors of standard types
 * stay vectors, for CPUs' sake; anything else is written lane by lane. */
#pragma once

#include "rewrite/worker/emit/emit.h"

const char *expression_for(struct emitter *e, LLVMValueRef value);
