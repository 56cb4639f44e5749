/* C = A B for n x n matrices stored by rows. Each work-item makes one element of C, and loads two
 * numbers from global memory for each multiply-add. */
#include "real.cl"

kernel void naive(global const REAL *a, global const REAL *b, global REAL *c, int n)
{
    int column = get_global_id(0), row = get_global_id(1);
    if (row >= n || column >= n)
        return;
    REAL sum = 0;
    for (int k = 0; k < n; k++)
        sum += a[row * n + k] * b[k * n + column];
    c[row * n + column] = sum;
}
