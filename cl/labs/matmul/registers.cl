/* Each work-item keeps 4 x 4 elements of C in registers. Eight loads from local memory now feed
 * sixteen multiply-adds, where the tiled kernel needed two for each. */
#include "real.cl"

#define SIDE 16 /* of the work-group, and the depth of a tile */
#define EACH 4
#define TILE (SIDE * EACH)

kernel void registers(global const REAL *a, global const REAL *b, global REAL *c, int n)
{
    local REAL a_tile[TILE][SIDE], b_tile[SIDE][TILE];
    int x = get_local_id(0), y = get_local_id(1);
    /* An item's elements lie SIDE apart, so that neighbouring items touch neighbouring words. */
    int column = get_group_id(0) * TILE + x, row = get_group_id(1) * TILE + y;
    REAL sum[EACH][EACH] = { { 0 } };
    for (int start = 0; start < n; start += SIDE) {
#pragma unroll
        for (int i = 0; i < TILE; i += SIDE) {
            a_tile[y + i][x] = row + i < n && start + x < n ? a[(row + i) * n + start + x] : 0;
            b_tile[y][x + i] =
                start + y < n && column + i < n ? b[(start + y) * n + column + i] : 0;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 4
        for (int k = 0; k < SIDE; k++) {
#pragma unroll
            for (int i = 0; i < EACH; i++) {
#pragma unroll
                for (int j = 0; j < EACH; j++)
                    sum[i][j] += a_tile[y + i * SIDE][k] * b_tile[k][x + j * SIDE];
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
#pragma unroll
    for (int i = 0; i < EACH; i++) {
#pragma unroll
        for (int j = 0; j < EACH; j++)
            if (row + i * SIDE < n && column + j * SIDE < n)
                c[(row + i * SIDE) * n + column + j * SIDE] = sum[i][j];
    }
}
