/* An access through a generic pointer that may be in several address spaces becomes a branch with
 * one access for each, so that every site has one space and is counted apart. The branch
 * asks which object the pointer is in, since CPU drivers' to_global() accepts any pointer. */
#pragma once

#include "rewrite/worker/ir/kernel.h"

/* After index_sites(). If it changes anything, inline and index again. */
bool split_generic_accesses(struct kernel *kernel);
#define IS_GLOBAL "clroof_is_global" /* the functions that its branches call */
#define IS_LOCAL "clroof_is_local"
#define NARROW "clroof_narrow"
