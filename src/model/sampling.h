/* Which work-groups to trace, and how much of their loops. */
#ifndef MODEL_SAMPLING_H
#define MODEL_SAMPLING_H

#include "rewrite/loops.h"

/* Member `index` of a fixed shuffle of the numbers below `count`. */
uint64_t shuffled(uint64_t index, uint64_t count);

/* The mean records in a work-item's log, if loops are thinned after `dense` iterations. */
double expected_records(const struct outline *outline, const struct loops *loops, unsigned dense);

#endif
