/* Neighbouring work-items are far apart in global memory.
 *
 * Memory moves in sectors of 32 to 128 bytes. When the work-items that run
 * together use consecutive elements, a few sectors serve them all. When each
 * is in a sector of its own, most of what moves is thrown away.
 *
 * Let get_global_id(0) step through consecutive elements. Here that means
 * storing the matrix by columns. Where one buffer needs rows and another
 * columns, as in a transpose, go through a tile in local memory.
 *
 * A CPU wants the opposite of a long loop. It runs one work-item's loop whole
 * before the next one's, so there each should step through its own row. */

kernel void before(global const float *m, global float *sums, int n)
{
    int row = get_global_id(0);
    float sum = 0.0f;
    for (int k = 0; k < n; k++)
        sum += m[row * n + k];
    sums[row] = sum;
}

kernel void after(global const float *m, global float *sums, int n)
{
    int row = get_global_id(0), rows = get_global_size(0);
    float sum = 0.0f;
    for (int k = 0; k < n; k++)
        sum += m[k * rows + row];
    sums[row] = sum;
}
