/* The local search is best-first: it tries the neighbours of the fastest configuration that still
 * has untried ones, nearest values first. Once a local optimum is explored, the next fastest takes
 * over, so it needs no restarts and no state beyond the times, which makes resuming simple. */
#include "command/sweep/search.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/random.h"

enum { RANDOM_EVERY = 8 };

struct index_key index_key(uint64_t index)
{
    struct index_key key;
    snprintf(key.s, sizeof key.s, "%" PRIu64, index);
    return key;
}

static bool was_tried(const struct search *search, uint64_t index)
{
    return json_object_get(search->tried, index_key(index).s) != NULL;
}

/* A permutation of the numbers below `size`. Each step permutes those below the next power of two,
 * and repeating it until the result is in range keeps that property. */
static uint64_t shuffled(uint64_t position, uint64_t size, uint64_t seed)
{
    unsigned bits = 1;
    while (UINT64_C(1) << bits < size)
        bits++;
    uint64_t mask = (UINT64_C(1) << bits) - 1;
    do {
        for (uint64_t round = 0; round < 8; round += 2) {
            position =
                (position * (random_at(seed, round) | 1) + random_at(seed, round + 1)) & mask;
            position ^= position >> (bits + 1) / 2;
        }
    } while (position >= size);
    return position;
}

static bool next_in_order(struct search *search, uint64_t *index)
{
    const struct search_space *space = search->space;
    while (search->position < space->size) {
        if (search->strategy == SEARCH_ALL) {
            *index = space_seek(space, search->position, false);
            search->position = *index + 1;
        } else {
            *index = shuffled(search->position++, space->size, search->seed);
        }
        if (*index < space->size && space_allows(space, *index) &&
            search->allowed++ % search->shard_count == search->shard && !was_tried(search, *index))
            return true;
    }
    return false;
}

static bool untried_neighbour(const struct search *search, uint64_t centre, uint64_t *index)
{
    const struct search_space *space = search->space;
    uint64_t nearest = UINT64_MAX;
    size_t first = random_at(search->seed, json_object_size(search->tried)) % MAX_AXES;
    for (size_t turn = 0; turn < space->axis_count; turn++) {
        const struct axis *axis = &space->axes[(first + turn) % space->axis_count];
        uint64_t digit = space_digit(axis, centre);
        for (uint64_t other = 0; other < axis->length; other++) {
            uint64_t distance = other > digit ? other - digit : digit - other;
            uint64_t candidate = centre - digit * axis->stride + other * axis->stride;
            if (distance < nearest && !was_tried(search, candidate) &&
                space_allows(space, candidate)) {
                nearest = distance;
                *index = candidate;
            }
        }
    }
    return nearest != UINT64_MAX;
}

static bool next_nearby(struct search *search, uint64_t *index)
{
    for (;;) {
        const char *key, *fastest = NULL;
        json_t *time;
        double least = INFINITY;
        json_object_foreach (search->tried, key, time)
            if (get_number(time, "") < least) {
                least = get_number(time, "");
                fastest = key;
            }
        if (!fastest)
            return false;
        uint64_t centre = strtoull(fastest, NULL, 10);
        if (untried_neighbour(search, centre, index))
            return true;
        search_report(search, centre, NAN);
    }
}

bool search_next(struct search *search, uint64_t *index)
{
    uint64_t count = json_object_size(search->tried);
    if (count >= search->limit)
        return false;
    uint64_t opening = search->limit < 180 ? search->limit / 6 + 2 : 32;
    bool nearby = search->strategy == SEARCH_LOCAL && count >= opening && count % RANDOM_EVERY;
    if (!(nearby && next_nearby(search, index)) && !next_in_order(search, index))
        return false;
    search_report(search, *index, NAN);
    return true;
}

void search_report(struct search *search, uint64_t index, double seconds)
{
    if (!search->tried)
        search->tried = json_object();
    put_number(search->tried, index_key(index).s, seconds);
}

void search_free(struct search *search)
{
    json_decref(search->tried);
    search->tried = NULL;
}
