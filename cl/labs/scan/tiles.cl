/* The scan for large arrays: `total` sums each tile, the totals are scanned, and `scan` then scans
 * each tile from its offset. The array is read twice and written once, where scanning first and
 * adding afterwards moves it four times. No group waits for another, so it cannot hang. */

#define GROUP 256
#ifndef EACH
#define EACH 4 /* vectors for each work-item */
#endif
#define FOURS (GROUP * EACH)
#define TILE (4 * FOURS)
#define RAKES 32
#define RUN (FOURS / RAKES)
#define AT(i) ((i) + (i) / RUN)

/* Vector `four` of the tile that starts at `first`, with zeros beyond the end. */
static uint4 load(global const uint *in, uint first, uint four, uint n)
{
    if (n - first >= TILE)
        return ((global const uint4 *)(in + first))[four];
    uint i = first + 4 * four;
    return (uint4)(i < n ? in[i] : 0, i + 1 < n ? in[i + 1] : 0, i + 2 < n ? in[i + 2] : 0,
                   i + 3 < n ? in[i + 3] : 0);
}

static void store(global uint *out, uint first, uint four, uint n, uint4 value)
{
    if (n - first >= TILE) {
        ((global uint4 *)(out + first))[four] = value;
        return;
    }
    uint i = first + 4 * four;
    if (i < n)
        out[i] = value.x;
    if (i + 1 < n)
        out[i + 1] = value.y;
    if (i + 2 < n)
        out[i + 2] = value.z;
    if (i + 3 < n)
        out[i + 3] = value.w;
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
total(global const uint *restrict in, global uint *restrict totals, uint n)
{
    local uint sums[GROUP], rakes[16];
    /* Backwards, so that the tiles which `scan` wants first are the ones left in the cache. */
    uint item = get_local_id(0), tile = get_num_groups(0) - 1 - get_group_id(0);
    uint4 sum = 0;
#pragma unroll
    for (uint i = 0; i < EACH; i++)
        sum += load(in, tile * TILE, i * GROUP + item, n);
    sums[item] = sum.x + sum.y + sum.z + sum.w;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < 16) {
        uint part = 0;
#pragma unroll
        for (uint i = 0; i < GROUP; i += 16)
            part += sums[i + item];
        rakes[item] = part;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item == 0) {
        uint all = 0;
#pragma unroll
        for (uint i = 0; i < 16; i++)
            all += rakes[i];
        totals[tile] = all;
    }
}

/* Elements stay in registers; only each vector's sum goes to local memory. There, a few items
 * rake through a run each, which takes three barriers where a tree takes twenty. */
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
scan(global const uint *restrict in, global uint *restrict out, global const uint *restrict offsets,
     uint n)
{
    local uint sums[AT(FOURS)], runs[RAKES], before_run[RAKES];
    uint item = get_local_id(0), tile = get_group_id(0);
    uint offset = tile > 0 ? offsets[tile] : 0;
    uint4 mine[EACH];
#pragma unroll
    for (uint i = 0; i < EACH; i++)
        mine[i] = load(in, tile * TILE, i * GROUP + item, n);
#pragma unroll
    for (uint i = 0; i < EACH; i++)
        sums[AT(i * GROUP + item)] = mine[i].x + mine[i].y + mine[i].z + mine[i].w;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < RAKES) {
        local uint *run = sums + item * (RUN + 1);
        uint sum = 0;
#pragma unroll 8
        for (uint i = 0; i < RUN; i++) {
            uint next = run[i];
            run[i] = sum;
            sum += next;
        }
        runs[item] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < RAKES) {
        uint sum = offset;
#pragma unroll 8
        for (uint i = 0; i < RAKES; i++)
            sum += i < item ? runs[i] : 0;
        before_run[item] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint i = 0; i < EACH; i++) {
        uint four = i * GROUP + item;
        uint4 v = mine[i], within = (uint4)(0, v.x, v.x + v.y, v.x + v.y + v.z);
        store(out, tile * TILE, four, n, before_run[four / RUN] + sums[AT(four)] + within);
    }
}
