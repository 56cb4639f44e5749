/* The math variant: the same arithmetic with the memory traffic gone. Loads give way to stand-ins
 * and stored values go into a sum. Only what feeds a branch is still loaded. */
#ifndef REWRITE_WORKER_VARIANTS_MATH_H
#define REWRITE_WORKER_VARIANTS_MATH_H

#include "rewrite/worker/emit/emit.h"

variant_writer write_math;

#endif
