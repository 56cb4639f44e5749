/* Which configuration to try next. */
#ifndef COMMAND_SWEEP_SEARCH_H
#define COMMAND_SWEEP_SEARCH_H

#include "command/sweep/space.h"

enum strategy { SEARCH_ALL, SEARCH_RANDOM, SEARCH_LOCAL };

/* The caller sets the first group of fields and zeroes the rest. */
struct search {
    const struct search_space *space;
    enum strategy strategy;
    uint64_t seed;
    uint64_t limit;              /* UINT64_MAX for none */
    unsigned shard, shard_count; /* from 0; at least 1 */

    uint64_t position, allowed; /* how far the order has been walked, and how many were allowed */
    json_t *tried;              /* index to time, null while unknown or once explored */
};

/* False when the space or the limit is used up. Several may be asked for before any is reported. */
bool search_next(struct search *search, uint64_t *index);

/* Gives a configuration's time, or NAN. One from an earlier run is then not proposed again. */
void search_report(struct search *search, uint64_t index, double seconds);

void search_free(struct search *search);

/* An index as the key of an object. */
struct index_key {
    char s[24];
};
struct index_key index_key(uint64_t index);

#endif
