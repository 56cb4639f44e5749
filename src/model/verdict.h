/* What bounds a kernel, from the times of its variants and its distance from the ceilings
 * (docs/method.md). Any figure may be NAN. */
#pragma once

#include "result/verdict.h"

/* Its reason lives in the arena. */
struct verdict verdict_of(const struct verdict_facts *facts, struct arena *arena);

/* Whether one bound is named wherever each variant's time lies between `low` and `high`. The times
 * in `facts` are not read, but for the kernel's own. */
bool verdict_is_firm(struct verdict_facts facts, struct timings low, struct timings high);
