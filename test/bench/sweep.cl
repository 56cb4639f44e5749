/* A matrix product in which each work-item computes ROWS results of one column. */
kernel void product(global const float *a, global const float *b, global float *c, int n)
{
    int col = get_global_id(0), row = get_global_id(1) * ROWS;
    float sums[ROWS] = { 0 };
    for (int k = 0; k < n; k++)
        for (int r = 0; r < ROWS; r++)
            sums[r] += a[(row + r) * n + k] * b[k * n + col];
    for (int r = 0; r < ROWS; r++)
        c[(row + r) * n + col] = sums[r];
}
