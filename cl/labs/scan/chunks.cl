/* The scan for a CPU: one item takes a long chunk, sixteen elements at a time, with no barriers.
 * Chunks go in rounds. While an item scans its chunk it totals its chunk of the next round, which
 * is then still in a cache when its turn comes: so memory is read once and written once. */
#include "stream.cl"

#ifndef CHUNK
#define CHUNK 65536
#endif

/* Inclusive sums within a vector, in four shifts. */
static uint16 within(uint16 x)
{
    x += (uint16)(0, x.s01234567, x.s89ab, x.scde);
    x += (uint16)((uint2)0, x.s01234567, x.s89ab, x.scd);
    x += (uint16)((uint4)0, x.s01234567, x.s89ab);
    return x + (uint16)((uint8)0, x.lo);
}

/* Totals the round that starts at chunk `next`, and scans the round before it. `totals` has each
 * chunk's total, and `ends` the sum up to the end of each chunk. */
kernel __attribute__((reqd_work_group_size(1, 1, 1))) void
chunks(global const uint *restrict in, global uint *restrict out, global uint *totals,
       global uint *ends, uint next, uint n)
{
    uint round = get_num_groups(0), ahead = next + get_group_id(0), own = ahead - round;
    uint first = next > 0 ? min(own * CHUNK, n) : n, count = min((uint)CHUNK, n - first);
    uint later = min(ahead * CHUNK, n), later_count = min((uint)CHUNK, n - later);
    uint before = next > round ? ends[next - round - 1] : 0;
    for (uint chunk = next - round; next > 0 && chunk < own; chunk++)
        before += totals[chunk];

    uint16 sum = before, total = 0;
    for (uint i = 0; i < max(count, later_count) / 16; i++) {
        if (i < later_count / 16)
            total += ((global const uint16 *)(in + later))[i];
        if (i < count / 16) {
            uint16 x = ((global const uint16 *)(in + first))[i], sums = within(x);
            STREAM(sum + sums - x, (global uint16 *)(out + first) + i);
            sum += sums.sf;
        }
    }

    uint end = sum.s0, all = within(total).sf;
    for (uint i = first + count / 16 * 16; i < first + count; i++) {
        out[i] = end;
        end += in[i];
    }
    for (uint i = later + later_count / 16 * 16; i < later + later_count; i++)
        all += in[i];
    totals[ahead] = all;
    if (next > 0)
        ends[own] = end;
}
