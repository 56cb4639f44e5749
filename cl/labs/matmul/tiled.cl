/* A work-group copies a square tile of A and one of B into local memory, where each number serves
 * BLOCK_SIZE work-items. Global loads fall by that factor. */
#include "real.cl"

#ifndef BLOCK_SIZE
#define BLOCK_SIZE 16
#endif

kernel void tiled(global const REAL *a, global const REAL *b, global REAL *c, int n)
{
    local REAL a_tile[BLOCK_SIZE][BLOCK_SIZE], b_tile[BLOCK_SIZE][BLOCK_SIZE];
    int x = get_local_id(0), y = get_local_id(1);
    int column = get_global_id(0), row = get_global_id(1);
    REAL sum = 0;
    for (int start = 0; start < n; start += BLOCK_SIZE) {
        /* Items beyond the edge load zeros: they must still reach the barriers. */
        a_tile[y][x] = row < n && start + x < n ? a[row * n + start + x] : 0;
        b_tile[y][x] = start + y < n && column < n ? b[(start + y) * n + column] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
        for (int k = 0; k < BLOCK_SIZE; k++)
            sum += a_tile[y][k] * b_tile[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (row < n && column < n)
        c[row * n + column] = sum;
}
