/* The arithmetic ceilings. Every kernel costs a compilation, so the search runs on fp32 alone, one
 * question at a time, and the other types take over its answer. */
#pragma once

#include "device/roof/probe.h"

/* Also settles the prober's `serial`, `width` and `tuned`, so it comes before all other probes. */
void measure_arithmetic(struct prober *prober);

/* Raises the fp32 and fp64 ceilings if they now come out higher. */
void measure_arithmetic_again(struct prober *prober);
