/* Transposing an n x n matrix. There is no arithmetic, so only the pattern of accesses matters. */

#ifndef TILE
#define TILE 32
#endif
#ifndef ROWS
#define ROWS 8 /* of work-items in a group */
#endif
#ifndef PAD
#define PAD 0
#endif

/* The yardstick: the same bytes, with nothing transposed. */
kernel void copy(global const float *restrict in, global float *restrict out, int n)
{
    int x = get_global_id(0), y = get_group_id(1) * TILE + get_local_id(1);
#pragma unroll
    for (int i = 0; i < TILE; i += ROWS)
        if (x < n && y + i < n)
            out[(y + i) * n + x] = in[(y + i) * n + x];
}

/* Neighbouring work-items read neighbouring words, but write words a whole row apart. */
kernel void naive(global const float *restrict in, global float *restrict out, int n)
{
    int x = get_global_id(0), y = get_group_id(1) * TILE + get_local_id(1);
#pragma unroll
    for (int i = 0; i < TILE; i += ROWS)
        if (x < n && y + i < n)
            out[x * n + y + i] = in[(y + i) * n + x];
}

/* The turn is made in local memory, so that both global accesses run along rows. A column of the
 * tile lies in a single bank unless PAD shifts each row by a word. */
kernel void tiled(global const float *restrict in, global float *restrict out, int n)
{
    local float tile[TILE][TILE + PAD];
    int x = get_local_id(0), y = get_local_id(1);
    int left = get_group_id(0) * TILE, top = get_group_id(1) * TILE;
#pragma unroll
    for (int i = 0; i < TILE; i += ROWS)
        if (left + x < n && top + y + i < n)
            tile[y + i][x] = in[(top + y + i) * n + left + x];
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (int i = 0; i < TILE; i += ROWS)
        if (top + x < n && left + y + i < n)
            out[(left + y + i) * n + top + x] = tile[x][y + i];
}
