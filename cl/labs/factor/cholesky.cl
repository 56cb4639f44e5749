/* A = L L' for a symmetric positive definite matrix stored by columns; L replaces the lower
 * triangle. Nothing is pivoted, so only a small block on the diagonal is left to a single group. */

#define BLOCK 128

/* Factors the block from `left` up to `right`, a column at a time. Item i has row i. */
kernel void diagonal(global float *a, int left, int right, int n)
{
    local float root;
    int i = get_local_id(0), size = right - left;
    a += left * n + left;
    for (int j = 0; j < size; j++) {
        bool mine = i >= j && i < size;
        float sum = mine ? a[j * n + i] : 0;
#pragma unroll 16
        for (int k = 0; k < (mine ? j : 0); k++)
            sum -= a[k * n + i] * a[k * n + j];
        if (i == j)
            root = sqrt(sum);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (mine)
            a[j * n + i] = sum / root;
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    }
}
