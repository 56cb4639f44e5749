#include "model/sampling.h"

#include <math.h>

#include "base/random.h"

/* A Feistel network permutes the numbers of some even count of bits; applying it again until the
 * result is in range permutes the range. No table is needed, however many groups there are. */
uint64_t shuffled(uint64_t index, uint64_t count)
{
    int half = 1;
    while (half < 32 && (count - 1) >> 2 * half)
        half++;
    uint64_t mask = (UINT64_C(1) << half) - 1;
    do {
        for (uint64_t round = 0; round < 4; round++) {
            uint64_t low = index & mask;
            index = low << half | ((index >> half ^ random_at(round, low)) & mask);
        }
    } while (index >= count);
    return index;
}

static double logged_share(double trips, unsigned dense)
{
    return trips <= 2.0 * dense ? 1 : dense * (1 + log2(trips / dense)) / trips;
}

static double records_within(const struct outline *outline, const struct loops *loops, int loop,
                             unsigned dense)
{
    double records = 0;
    for (size_t i = 0; i < outline->block_count; i++)
        if (loops->innermost[i] == loop)
            records += (double)outline->blocks[i].count;
    for (size_t i = 0; i < outline->site_count; i++)
        if (loops->innermost[outline->sites[i].block] == loop)
            records += (double)outline->blocks[outline->sites[i].block].count;
    for (int inner = loop + 1; inner < (int)loops->count; inner++)
        if (loops->each[inner].parent == loop)
            records += logged_share(loop_trips(loops, outline, inner), dense) *
                       records_within(outline, loops, inner, dense);
    return records;
}

double expected_records(const struct outline *outline, const struct loops *loops, unsigned dense)
{
    return records_within(outline, loops, NO_LOOP, dense) /
           fmax(1, (double)outline->blocks[0].count);
}
