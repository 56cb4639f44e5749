/* Which configuration to try next. */
#pragma once

#include "launch/space.h"
#include "launch/tuning.h"

enum { MOST_MISSES = 1 << 24 };

/* The caller sets the first group of fields, zeroes the rest, and calls search_start(). */
struct search {
    const struct search_space *space;
    enum strategy strategy;
    uint64_t seed;
    uint64_t limit;                /* UINT64_MAX for none */
    unsigned shard, shard_count;   /* from 0; at least 1 */
    double deadline;               /* on clock_now(), for finding the next; 0 for none */
    const clroof_options *options; /* for progress and cancelling; or NULL */

    uint64_t position, allowed; /* how far the order has been walked, and how many were allowed */
    uint64_t walked;            /* how far a random search has also gone in the space's order */
    uint64_t misses, unheeded;  /* since the last that was allowed; since the clock was read */
    bool gave_up;               /* with part of the space not looked at */
    GHashTable *met;            /* all that were allowed, in any shard */
    GHashTable *tried;          /* times by index, NAN while unknown or once explored */
    GHashTable *fastest;        /* the least time by problem */
};

void search_start(struct search *search);

/* False when the space or the limit is used up, or the conditions have refused too many in a row:
 * until the deadline, or else MOST_MISSES. Several may be asked for before any is reported. */
bool search_next(struct search *search, uint64_t *index);

/* Gives a configuration's time, or NAN. One from an earlier run is then not proposed again. */
void search_report(struct search *search, uint64_t index, double seconds);

/* The least time reported for any configuration with the same problem, or NAN. */
double search_fastest(const struct search *search, uint64_t index);

/* Accepts a zeroed search. */
void search_free(struct search *search);
