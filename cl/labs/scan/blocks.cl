/* Exclusive prefix sums: out[i] = in[0] + ... + in[i - 1]. A work-group scans one block and leaves
 * its total. The totals are scanned in the same way, and `add` puts them back on the blocks. */

#define GROUP 256

/* After Hillis and Steele: in each of log n rounds, every element adds the one `gap` before it.
 * That is n log n additions, where a loop needs n. */
kernel void naive(global const uint *in, global uint *out, global uint *totals, uint n)
{
    local uint sums[2][GROUP];
    uint item = get_local_id(0), i = get_global_id(0), side = 0;
    uint mine = i < n ? in[i] : 0;
    sums[0][item] = mine;
    for (uint gap = 1; gap < GROUP; gap *= 2, side ^= 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        sums[side ^ 1][item] = sums[side][item] + (item >= gap ? sums[side][item - gap] : 0);
    }
    if (i < n)
        out[i] = sums[side][item] - mine;
    if (item == GROUP - 1)
        totals[get_group_id(0)] = sums[side][item];
}

/* With PAD, a word in every 32 is skipped, so that strides of 2, 4, 8... spread over the banks. */
#ifndef PAD
#define PAD 0
#endif
#define AT(i) ((i) + PAD * ((i) / 32))

/* After Blelloch: sums go up a tree and prefixes come down it, in 2 n additions. */
kernel void tree(global const uint *in, global uint *out, global uint *totals, uint n)
{
    local uint sums[AT(2 * GROUP)];
    uint item = get_local_id(0), i = get_group_id(0) * 2 * GROUP + item;
    sums[AT(item)] = i < n ? in[i] : 0;
    sums[AT(item + GROUP)] = i + GROUP < n ? in[i + GROUP] : 0;
    for (uint gap = 1; gap <= GROUP; gap *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        uint right = 2 * gap * (item + 1) - 1;
        if (right < 2 * GROUP)
            sums[AT(right)] += sums[AT(right - gap)];
    }
    if (item == 0) {
        totals[get_group_id(0)] = sums[AT(2 * GROUP - 1)];
        sums[AT(2 * GROUP - 1)] = 0;
    }
    for (uint gap = GROUP; gap > 0; gap /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        uint right = 2 * gap * (item + 1) - 1;
        if (right < 2 * GROUP) {
            uint left = sums[AT(right - gap)], before = sums[AT(right)];
            sums[AT(right - gap)] = before;
            sums[AT(right)] = before + left;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < n)
        out[i] = sums[AT(item)];
    if (i + GROUP < n)
        out[i + GROUP] = sums[AT(item + GROUP)];
}

kernel void add(global uint *out, global const uint *offsets, uint block, uint n)
{
    uint first = get_group_id(0) * block, offset = offsets[get_group_id(0)];
    for (uint i = first + get_local_id(0); i < min(first + block, n); i += GROUP)
        out[i] += offset;
}
