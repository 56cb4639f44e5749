/* A kernel's loops, and an order of its blocks in which lanes that parted meet again soonest. */
#pragma once

#include "rewrite/outline.h"

enum { NO_LOOP = -1 };

struct loop {
    int header, parent;
    int end; /* the position just after its blocks, where lanes wait to go round again */
};

struct loops {
    struct loop *each; /* a loop comes after its parent */
    size_t count;
    int *innermost; /* for each block, or NO_LOOP */
    /* For each block. Every edge but those back to a header goes to a later position, and the
     * blocks of a loop are side by side. */
    int *position;
};

/* Takes any graph; in a cycle with several entries, one serves as the header. */
struct loops loops_find(const struct outline *outline, struct arena *arena);

bool loop_contains(const struct loops *loops, int loop, int block);

/* Whether a work-item can leave the loop by coming to `block`. */
bool loop_leads_to(const struct loops *loops, const struct outline *outline, int loop, int block);

/* What the branches that leave the loop depend on, as a set of enum origin. */
unsigned loop_exit_origins(const struct loops *loops, const struct outline *outline, int loop);

/* The mean number of iterations each time that the loop is entered, from the blocks' counts. */
double loop_trips(const struct loops *loops, const struct outline *outline, int loop);

/* NAN unless the results of atomics steer the kernel. Otherwise the most by which retries, which
 * the order of work-items decides, can have multiplied its counts. */
double retry_factor(const struct outline *outline, const struct loops *loops);
