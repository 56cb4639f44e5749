/* The local search is best-first: it tries the neighbours of the fastest configuration that still
 * has untried ones, nearest values first. Once a local optimum is explored, the next fastest takes
 * over, so it needs no restarts and no state beyond the times, which makes resuming simple. */
#include "command/sweep/search.h"

#include <math.h>

#include "base/cancel.h"
#include "base/clock.h"
#include "base/progress.h"
#include "base/random.h"

enum { RANDOM_EVERY = 8, SMALL_SPACE = 1 << 22 };

/* The tables are sets of these, which hash as their first member. */
struct entry {
    uint64_t index;
    double seconds;
};

static void enter(GHashTable *table, uint64_t index, double seconds)
{
    g_hash_table_add(table, g_memdup2(&(struct entry){ index, seconds }, sizeof(struct entry)));
}

void search_start(struct search *search)
{
    search->met = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    search->tried = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    search->fastest = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
}

static bool was_tried(const struct search *search, uint64_t index)
{
    return g_hash_table_contains(search->tried, &index);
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

static void count_misses(struct search *search, uint64_t misses)
{
    search->misses += misses;
    search->unheeded += misses;
    if (search->unheeded < SEEK_STEPS)
        return;
    search->unheeded = 0;
    progress(search->options, "looking for a combination that meets the conditions");
    search->gave_up =
        clroof_cancel_requested(cancel_of(search->options)) ||
        (search->deadline > 0 ? clock_now() > search->deadline : search->misses >= MOST_MISSES);
}

/* Random draws never meet conditions such as A == B in a large space. A walk, which leaps over
 * what a condition rules out, often does; so it gets a turn after each long run of misses. */
static bool walk_is_due(const struct search *search)
{
    return search->strategy == SEARCH_ALL ||
           (search->space->size > SMALL_SPACE && search->misses / SEEK_STEPS % 2 == 1);
}

static bool next_in_order(struct search *search, uint64_t *index)
{
    const struct search_space *space = search->space;
    while (MAX(search->position, search->walked) < space->size && !search->gave_up) {
        bool walks = walk_is_due(search);
        *index = walks ? space_seek(space, search->walked, false)
                       : shuffled(search->position++, space->size, search->seed);
        if (walks)
            search->walked = *index + 1;
        if (*index >= space->size)
            break;
        if (!space_allows(space, *index)) {
            count_misses(search, walks ? SEEK_STEPS : 1);
            continue;
        }
        search->misses = 0;
        if (g_hash_table_add(search->met, g_memdup2(index, sizeof *index)) &&
            search->allowed++ % search->shard_count == search->shard && !was_tried(search, *index))
            return true;
    }
    return false;
}

static bool untried_neighbour(const struct search *search, uint64_t centre, uint64_t *index)
{
    const struct search_space *space = search->space;
    uint64_t nearest = UINT64_MAX;
    size_t first = random_at(search->seed, g_hash_table_size(search->tried)) % PARAM_LIMIT;
    for (size_t turn = 0; turn < space->axis_count; turn++) {
        const struct axis *axis = &space->axes[(first + turn) % space->axis_count];
        uint64_t digit = space_digit(axis, centre);
        for (uint64_t other = 0; other < axis->values.count; other++) {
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
        struct entry centre = { .seconds = INFINITY }, *each;
        GHashTableIter walk;
        g_hash_table_iter_init(&walk, search->tried);
        while (g_hash_table_iter_next(&walk, (void **)&each, NULL))
            if (each->seconds < centre.seconds)
                centre = *each;
        if (isinf(centre.seconds))
            return false;
        if (untried_neighbour(search, centre.index, index))
            return true;
        enter(search->tried, centre.index, NAN);
    }
}

bool search_next(struct search *search, uint64_t *index)
{
    uint64_t count = g_hash_table_size(search->tried);
    if (count >= search->limit)
        return false;
    uint64_t opening = search->limit < 180 ? search->limit / 6 + 2 : 32;
    bool nearby = search->strategy == SEARCH_LOCAL && count >= opening && count % RANDOM_EVERY;
    if (!(nearby && next_nearby(search, index)) && !next_in_order(search, index))
        return false;
    enter(search->tried, *index, NAN);
    return true;
}

void search_report(struct search *search, uint64_t index, double seconds)
{
    enter(search->tried, index, seconds);
    enter(search->fastest, space_problem(search->space, index),
          fmin(seconds, search_fastest(search, index)));
}

double search_fastest(const struct search *search, uint64_t index)
{
    uint64_t problem = space_problem(search->space, index);
    const struct entry *fastest = g_hash_table_lookup(search->fastest, &problem);
    return fastest ? fastest->seconds : NAN;
}

void search_free(struct search *search)
{
    g_clear_pointer(&search->met, g_hash_table_unref);
    g_clear_pointer(&search->tried, g_hash_table_unref);
    g_clear_pointer(&search->fastest, g_hash_table_unref);
}
