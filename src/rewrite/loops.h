/* A kernel's loops. */
#pragma once

#include "rewrite/outline.h"

/* Fills in what each block says of loops, and its position, from their successors. Takes any graph;
 * in a cycle with several entries, the first to be reached serves as the header. */
void loops_find(struct block *blocks, size_t count);

static inline bool loop_contains(const struct block *header, const struct block *block)
{
    return block->position >= header->position && block->position < header->loop_end;
}

bool has_loops(const struct outline *outline);

/* What the branches that leave the loop depend on, as a set of enum value_origin. */
unsigned loop_exit_origins(const struct outline *outline, int loop);

/* The mean number of iterations each time that the loop is entered, from the blocks' counts. */
double loop_trips(const struct outline *outline, int loop);

/* NAN unless the results of atomics steer the kernel. Otherwise the most by which retries, which
 * the order of work-items decides, can have multiplied its counts. */
double retry_factor(const struct outline *outline);
