/* What bounds a kernel, from the times of its variants and its distance from the ceilings
 * (docs/method.md). Any figure may be NAN. */
#pragma once

#include "result/verdict.h"

/* Its reason lives in the arena. */
struct verdict verdict_of(const struct verdict_facts *facts, struct arena *arena);
