/* A = L L' for a symmetric positive definite matrix stored by columns; L replaces the lower
 * triangle. Nothing is pivoted, so only a small block on the diagonal is left to a single group. */

#define BLOCK 128

#if defined(PANELS) && PANELS

/* Factors the block from `left` up to `right`. On a CPU, one item does it by the textbook. */
kernel void diagonal(global float *a, int left, int right, int n)
{
    for (int j = left; j < right; j++) {
        global float *column = a + j * n;
        for (int k = left; k < j; k++) {
            float factor = a[k * n + j];
            for (int i = j; i < right; i++)
                column[i] -= factor * a[k * n + i];
        }
        float root = sqrt(column[j]);
        for (int i = j; i < right; i++)
            column[i] /= root;
    }
}

#else

#define SIDE 16
#define EACH (BLOCK / SIDE)

/* On a GPU, 16 x 16 items hold the block in registers, 8 x 8 elements each, a SIDE apart. For each
 * column, its owners put it in local memory, and every item subtracts its outer product. */
static __attribute__((always_inline)) void factor_block(global float *a, int left, int right,
                                                        int n, local float *columns)
{
    int row = get_local_id(0) % SIDE, column = get_local_id(0) / SIDE, size = right - left;
    a += left * n + left;
    float mine[EACH][EACH];
#pragma unroll
    for (int at = 0; at < EACH * EACH; at++) {
        int i = row + at % EACH * SIDE, j = column + at / EACH * SIDE;
        mine[at / EACH][at % EACH] = i < size && j <= i ? a[j * n + i] : 0;
    }
    for (int j = 0; j < size; j++) {
        local float *shared = columns + j % 2 * BLOCK;
#pragma unroll
        for (int q = 0; q < EACH; q++) {
            if (column + q * SIDE == j) {
#pragma unroll
                for (int p = 0; p < EACH; p++)
                    shared[row + p * SIDE] = mine[q][p];
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        float scale = rsqrt(shared[j]);
        int i = get_local_id(0);
        if (i >= j && i < size)
            a[j * n + i] = shared[i] * scale;
#pragma unroll
        for (int q = 0; q < EACH; q++) {
            float factor = shared[column + q * SIDE] * scale * scale;
#pragma unroll
            for (int p = q; p < EACH; p++)
                mine[q][p] -= factor * shared[row + p * SIDE];
        }
    }
}

#ifndef NO_KERNEL
kernel void diagonal(global float *a, int left, int right, int n)
{
    local float columns[2 * BLOCK];
    factor_block(a, left, right, n, columns);
}
#endif

#endif
