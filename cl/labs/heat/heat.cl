/* One explicit time step of the heat equation on an n x n plate with insulated edges. Each cell
 * becomes a weighted sum of its 3 x 3 neighbourhood; beyond the edge stands the edge itself. */
#include "real.cl"

/* The address spaces through which `direct` reads. */
#ifndef PLATE
#define PLATE global
#endif
#ifndef WEIGHTS
#define WEIGHTS global
#endif

static int inside(int i, int n)
{
    return i < 0 ? 0 : i >= n ? n - 1 : i;
}

kernel void direct(PLATE const REAL *restrict in, global REAL *restrict out,
                   WEIGHTS const REAL *restrict weights, int n)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= n || y >= n)
        return;
    REAL sum = 0;
#pragma unroll
    for (int i = 0; i < 9; i++)
        sum += weights[i] * in[inside(y + i / 3 - 1, n) * n + inside(x + i % 3 - 1, n)];
    out[y * n + x] = sum;
}

#define ACROSS 32
#define DOWN 8

/* The group copies its cells and a rim of one into local memory, and reads them from there. */
kernel void tiled(global const REAL *restrict in, global REAL *restrict out,
                  constant REAL *restrict weights, int n)
{
    local REAL tile[DOWN + 2][ACROSS + 2];
    int x = get_local_id(0), y = get_local_id(1);
    int left = get_group_id(0) * ACROSS, top = get_group_id(1) * DOWN;
    for (int i = y * ACROSS + x; i < (DOWN + 2) * (ACROSS + 2); i += ACROSS * DOWN) {
        int row = i / (ACROSS + 2), column = i % (ACROSS + 2);
        tile[row][column] = in[inside(top + row - 1, n) * n + inside(left + column - 1, n)];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    REAL sum = 0;
#pragma unroll
    for (int i = 0; i < 9; i++)
        sum += weights[i] * tile[y + i / 3][x + i % 3];
    if (left + x < n && top + y < n)
        out[(top + y) * n + left + x] = sum;
}

#ifndef STRIP
#define STRIP 8
#endif

/* Each item walks down a strip and keeps the neighbourhood in registers, so a cell costs three
 * loads in place of nine. */
kernel void strips(global const REAL *restrict in, global REAL *restrict out,
                   constant REAL *restrict weights, int n)
{
    int x = get_global_id(0), top = get_global_id(1) * STRIP;
    if (x >= n)
        return;
    REAL near[3 * (STRIP + 2)];
#pragma unroll
    for (int i = 0; i < 3 * (STRIP + 2); i++)
        near[i] = in[inside(top + i / 3 - 1, n) * n + inside(x + i % 3 - 1, n)];
#pragma unroll
    for (int y = 0; y < STRIP; y++) {
        REAL sum = 0;
#pragma unroll
        for (int i = 0; i < 9; i++)
            sum += weights[i] * near[3 * y + i];
        if (top + y < n)
            out[(top + y) * n + x] = sum;
    }
}
