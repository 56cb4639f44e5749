/* Summing n numbers. Each work-group leaves one partial sum, and the kernel is launched again on
 * those until one is left. */
#include "real.cl"

#define GROUP 256

/* Pairs ever further apart. The items at work are scattered, so on a GPU every warp stays busy
 * while most of its lanes idle. */
kernel void interleaved(global const REAL *in, global REAL *out, uint n)
{
    local REAL sums[GROUP];
    uint item = get_local_id(0), i = get_global_id(0);
    sums[item] = i < n ? in[i] : 0;
    for (uint gap = 1; gap < GROUP; gap *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item % (2 * gap) == 0)
            sums[item] += sums[item + gap];
    }
    if (item == 0)
        out[get_group_id(0)] = sums[0];
}

/* Adds the upper half to the lower, so that the items at work are always neighbours. */
static void halve(local REAL *sums, REAL mine, global REAL *out)
{
    uint item = get_local_id(0);
    sums[item] = mine;
    for (uint gap = GROUP / 2; gap > 0; gap /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < gap)
            sums[item] += sums[item + gap];
    }
    if (item == 0)
        out[get_group_id(0)] = sums[0];
}

kernel void halving(global const REAL *in, global REAL *out, uint n)
{
    local REAL sums[GROUP];
    uint i = get_global_id(0);
    halve(sums, i < n ? in[i] : 0, out);
}

#ifndef EACH
#define EACH 8
#endif

/* Each item first sums EACH vectors by itself, so the tree and its barriers are paid for once in
 * 4 EACH numbers. Its loads are independent, and neighbours read neighbouring vectors. */
kernel void cascade(global const REAL *restrict in, global REAL *restrict out, uint n)
{
    local REAL sums[GROUP];
    uint item = get_local_id(0), first = get_group_id(0) * (GROUP * EACH * 4);
    REAL4 sum = 0;
    if (n - first >= GROUP * EACH * 4) {
        global const REAL4 *from = (global const REAL4 *)(in + first) + item;
#pragma unroll
        for (uint i = 0; i < EACH; i++)
            sum += from[i * GROUP];
    } else {
#pragma unroll 8
        for (uint i = first + item; i < n; i += GROUP)
            sum.x += in[i];
    }
    halve(sums, (sum.x + sum.y) + (sum.z + sum.w), out);
}
