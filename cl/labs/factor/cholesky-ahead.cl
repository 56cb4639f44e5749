/* Cholesky's update, looking ahead: the first group has the next block on the diagonal, and goes on
 * to factor it while the others are still updating. */
#define NO_KERNEL
#include "cholesky.cl"
#include "matmul/vectors.cl"

/* Updates the matrix from column `left` on with the panel before it, whose transpose is `y`. */
kernel PRODUCT_GROUP void cholesky_ahead(global float *a, global const float *y, int left, int n)
{
    local float4 scratch[SCRATCH];
    int row = get_group_id(0) * BLOCK, column = get_group_id(1) * BLOCK;
    if (row < column)
        return;
    struct product p = {
        .a = y,
        .b = a + (left - BLOCK) * n + left,
        .c = a + left * n + left,
        .rows = n - left,
        .columns = n - left,
        .depth = BLOCK,
        .a_pitch = BLOCK,
        .b_pitch = n,
        .c_pitch = n,
        .subtract = true,
        .aligned = n % 4 == 0,
    };
    multiply(p, column, row, scratch);
    if (row == 0) {
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        factor_block(a, left, min(left + BLOCK, n), n, (local float *)scratch);
    }
}
