/* Batcher's bitonic sort, in place. Sorted runs are merged in pairs: the first pass of a merge
 * compares each key with its mirror image, and the later ones with the key `gap` further on.
 * Every comparison puts the smaller key first, so keys beyond n can be taken as infinite, and
 * any length works. That is n (log n)^2 / 4 comparisons, whatever the keys. */

static uint lower_of(uint pair, uint gap)
{
    return 2 * pair - (pair & (gap - 1));
}

static uint partner_of(uint lower, uint gap, bool mirror)
{
    return mirror ? lower ^ (2 * gap - 1) : lower + gap;
}

/* One pass over global memory. */
kernel void pass(global uint *keys, uint gap, uint mirror, uint n)
{
    uint i = lower_of(get_global_id(0), gap), j = partner_of(i, gap, mirror);
    if (j < n) {
        uint a = keys[i], b = keys[j];
        keys[i] = min(a, b);
        keys[j] = max(a, b);
    }
}

#define GROUP 256
#ifndef BLOCK
#define BLOCK 2048
#endif

/* Every pass whose gap lies within a block, in local memory. With `whole` it sorts the block from
 * nothing; without, it ends a merge that `pass` began. */
kernel void passes(global uint *keys, uint whole, uint n)
{
    local uint block[BLOCK];
    uint item = get_local_id(0), first = get_group_id(0) * BLOCK;
    for (uint i = item; i < BLOCK; i += GROUP)
        block[i] = first + i < n ? keys[first + i] : UINT_MAX;
    for (uint run = whole ? 1 : BLOCK / 2; run < BLOCK; run *= 2) {
        for (uint gap = run; gap > 0; gap /= 2) {
            barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
            for (uint pair = 0; pair < BLOCK / 2; pair += GROUP) {
                uint i = lower_of(pair + item, gap), j = partner_of(i, gap, whole && gap == run);
                uint a = block[i], b = block[j];
                block[i] = min(a, b);
                block[j] = max(a, b);
            }
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = item; i < BLOCK && first + i < n; i += GROUP)
        keys[first + i] = block[i];
}
