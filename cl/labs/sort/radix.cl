/* Radix sort, four bits at a time from the lowest. `count` tallies each tile's digits, a scan of
 * the tallies says where each tile's keys of each digit go, and `scatter` moves them there in
 * order. Eight rounds sort any number of keys, with no comparisons. */

#define GROUP 128
#define EACH 16
#define TILE (GROUP * EACH)
#define DIGITS 16
#define AT(i) ((i) + (i) / 32) /* padded, since items walk runs of 16 */

/* Counts are ordered by digit, then by tile: the order of the output. */
kernel void count(global const uint *restrict in, global uint *restrict counts, uint shift, uint n)
{
    local uint tally[DIGITS][GROUP + 1];
    uint item = get_local_id(0), first = get_group_id(0) * TILE + item;
#pragma unroll
    for (uint digit = 0; digit < DIGITS; digit++)
        tally[digit][item] = 0;
    uint keys[EACH];
#pragma unroll
    for (uint i = 0; i < EACH; i++)
        keys[i] = first + i * GROUP < n ? in[first + i * GROUP] : 0;
#pragma unroll
    for (uint i = 0; i < EACH; i++)
        tally[keys[i] >> shift & 15][item] += first + i * GROUP < n;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < DIGITS) {
        uint sum = 0;
#pragma unroll 16
        for (uint i = 0; i < GROUP; i++)
            sum += tally[item][i];
        counts[item * get_num_groups(0) + get_group_id(0)] = sum;
    }
}

/* Turns counts, ordered by digit and then by item, into places within the tile. */
static void scan_tally(local uint *tally, local uint *runs, local uint *eights)
{
    uint item = get_local_id(0), sum = 0;
#pragma unroll
    for (uint i = 0; i < DIGITS; i++)
        sum += tally[AT(item * DIGITS + i)];
    runs[item] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < GROUP / 8) {
        sum = 0;
        for (uint i = 0; i < 8; i++)
            sum += runs[item * 8 + i];
        eights[item] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    sum = 0;
    for (uint i = 0; i < item / 8; i++)
        sum += eights[i];
    for (uint i = item / 8 * 8; i < item; i++)
        sum += runs[i];
#pragma unroll
    for (uint i = 0; i < DIGITS; i++) {
        uint next = tally[AT(item * DIGITS + i)];
        tally[AT(item * DIGITS + i)] = sum;
        sum += next;
    }
}

/* The tile is sorted in local memory first, so that keys leave in runs and their stores coalesce.
 * Keys beyond n are taken as the largest, which leaves them at the end of the tile. */
kernel void scatter(global const uint *restrict in, global uint *restrict out,
                    global const uint *restrict places, uint shift, uint n)
{
    local uint tile[AT(TILE)], tally[AT(DIGITS * GROUP)], runs[GROUP], eights[GROUP / 8];
    local uint moves[DIGITS];
    uint item = get_local_id(0), first = get_group_id(0) * TILE;
#pragma unroll
    for (uint i = 0; i < TILE; i += GROUP) {
        tile[AT(i + item)] = first + i + item < n ? in[first + i + item] : UINT_MAX;
        tally[AT(i + item)] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    uint keys[EACH], earlier[EACH];
#pragma unroll
    for (uint i = 0; i < EACH; i++) {
        keys[i] = tile[AT(item * EACH + i)];
        earlier[i] = tally[AT((keys[i] >> shift & 15) * GROUP + item)]++;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    scan_tally(tally, runs, eights);
    barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll
    for (uint i = 0; i < EACH; i++) {
        uint place = tally[AT((keys[i] >> shift & 15) * GROUP + item)] + earlier[i];
        tile[AT(place)] = keys[i];
    }
    if (item < DIGITS)
        moves[item] = places[item * get_num_groups(0) + get_group_id(0)] - tally[AT(item * GROUP)];
    barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll
    for (uint i = 0; i < TILE; i += GROUP) {
        uint key = tile[AT(i + item)];
        if (first + i + item < n)
            out[moves[key >> shift & 15] + i + item] = key;
    }
}
