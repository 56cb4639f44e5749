/* The count variant: private counters on a few blocks, added up once as each work-item ends, and
 * every access checked and marked. One outside its object is recorded and not made.
 *
 * PoCL 5's compiler crashes on some arrangements of branches around barriers. The slower "flat"
 * form adds no branch to the kernel's own: each is inside a function that is not inlined.
 *
 * A GPU's compiler takes seconds over hundreds of marks in line. With "gpu", a kernel that has
 * many accesses to buffers makes one call for each instead.
 *
 * With "seen_local", the kernel is told that its groups have that size, whatever they have.
 *
 * With "lanes" there is no real call at all. Intel's compiler would narrow the kernel to eight
 * lanes for it, whatever size is required. */
#pragma once

#include "rewrite/worker/emit/emit.h"

variant_writer write_count;
