/* The matmul lab's tuned product, on parts of matrices stored by columns. Such a matrix is its
 * transpose stored by rows, so C = A B is computed as C' = B' A'. */
#define NO_KERNEL
#if defined(PANELS) && PANELS
#include "matmul/panels.cl"
#else
#include "matmul/vectors.cl"
#endif

/* C is rows x columns. With `lower`, tiles wholly above the diagonal are left alone. A product
 * with few tiles is cut along its depth into slices, each with a C of its own after the last. */
kernel PRODUCT_GROUP void update(global const float *a, int a_at, int a_pitch,
                                 global const float *b, int b_at, int b_pitch, global float *c,
                                 int c_at, int c_pitch, int rows, int columns, int depth, int slice,
                                 int subtract, int lower)
{
    local SCRATCH_TYPE scratch[SCRATCH];
    int row = get_group_id(0) * TILE_COLUMNS, column = get_group_id(1) * TILE_ROWS;
    int start = get_group_id(2) * slice;
    struct product p = {
        .a = b + b_at + start,
        .b = a + a_at + start * a_pitch,
        .c = c + c_at + get_group_id(2) * columns * c_pitch,
        .rows = lower && row + TILE_COLUMNS <= column ? 0 : columns,
        .columns = rows,
        .depth = lower && row + TILE_COLUMNS <= column ? 0 : min(slice, depth - start),
        .a_pitch = b_pitch,
        .b_pitch = a_pitch,
        .c_pitch = c_pitch,
        .subtract = subtract,
        .aligned = (a_at | a_pitch | b_at | b_pitch | c_at | c_pitch | start) % 4 == 0,
    };
    multiply(p, column, row, scratch);
}
