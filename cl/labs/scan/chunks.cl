/* The scan for a CPU, in one launch. An item draws long chunks in order, and takes sixteen elements
 * at a time. While it scans one chunk it totals a later one, which is still in its cache when its
 * turn comes: so memory is read once and written once. Totals are posted for the other items. One
 * that is not there yet is worked out again, so no item ever waits, and it cannot hang. */
#include "stream.cl"

#ifndef CHUNK
#define CHUNK 65536
#endif

/* In each lane, the sum of the sixteen elements that end there, by doubling the window four times.
 * `last` holds the narrower windows of the vector before. */
static __attribute__((always_inline)) uint16 windows(uint16 one, uint16 last[4])
{
    uint16 two = one + (uint16)(last[0].sf, one.lo, one.s89ab, one.scde);
    uint16 four = two + (uint16)(last[1].sef, two.lo, two.s89ab, two.scd);
    uint16 eight = four + (uint16)(last[2].scdef, four.lo, four.s89ab);
    uint16 sixteen = eight + (uint16)(last[3].hi, eight.lo);
    last[0] = one, last[1] = two, last[2] = four, last[3] = eight;
    return sixteen;
}

/* Scans chunk `own` from the sum `before` it, and returns the total of chunk `ahead`. A chunk
 * beyond the end is empty. */
static uint pass(global const uint *in, global uint *out, uint own, uint before, uint ahead, uint n)
{
    uint first = min(own * CHUNK, n), count = min((uint)CHUNK, n - first);
    uint later = min(ahead * CHUNK, n), later_count = min((uint)CHUNK, n - later);
    uint16 sum = before, total = 0;
    uint16 last[4] = { (uint16)0, (uint16)0, (uint16)0, (uint16)0 };
    for (uint i = 0; i < max(count, later_count) / 16; i++) {
        if (i < later_count / 16) {
            total += ((global const uint16 *)(in + later))[i];
            ASK_FOR(in + later + 16 * i + 1024);
        }
        if (i < count / 16) {
            uint16 x = ((global const uint16 *)(in + first))[i];
            sum += windows(x, last);
            STREAM(sum - x, (global uint16 *)(out + first) + i);
        }
    }

    /* The last lane's window lies within its own vector. */
    uint end = sum.sf, all = windows(total, last).sf;
    for (uint i = first + count / 16 * 16; i < first + count; i++) {
        out[i] = end;
        end += in[i];
    }
    for (uint i = later + later_count / 16 * 16; i < later + later_count; i++)
        all += in[i];
    return all;
}

/* `board` starts as zeros. It counts the chunks drawn, and then has each one's total in two halves.
 * Each half says itself that it is posted, so their order does not matter. */
#define POSTED 0x10000
#define HALF(chunk, which) (board + 1 + 2 * (chunk) + (which))

kernel __attribute__((reqd_work_group_size(1, 1, 1))) void
chunks(global const uint *restrict in, global uint *restrict out, volatile global uint *board,
       uint n)
{
    uint none = (n + CHUNK - 1) / CHUNK, own = none, next = none, seen = 0, before = 0;
    do {
        for (; own < none && seen < own; seen++) {
            uint low = atomic_or(HALF(seen, 0), 0), high = atomic_or(HALF(seen, 1), 0);
            before += low & high & POSTED ? high << 16 | (low & 0xffff)
                                          : pass(in, out, none, 0, seen, n);
        }
        /* Two chunks ahead, so that the totals before a chunk have had a whole pass to come. */
        uint ahead = min(atomic_inc(board), none), total = pass(in, out, own, before, ahead, n);
        if (ahead < none) {
            atomic_xchg(HALF(ahead, 0), POSTED | (total & 0xffff));
            atomic_xchg(HALF(ahead, 1), POSTED | total >> 16);
        }
        own = next;
        next = ahead;
    } while (own < none || next < none);
}
