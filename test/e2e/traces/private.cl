#define W 8

/* Every bound is constant, so a compiler unrolls the loops and keeps `acc` in registers. */
kernel void tile(global const float *a, global const float *b, global float *c, int n)
{
    int x = get_global_id(0), y = get_global_id(1);
    int gx = get_global_size(0), gy = get_global_size(1);
    float acc[W][W];
    for (int r = 0; r < W; r++)
        for (int s = 0; s < W; s++)
            acc[r][s] = 0;
    for (int t = 0; t < n; t++)
        for (int r = 0; r < W; r++)
            for (int s = 0; s < W; s++)
                acc[r][s] += a[(y + r * gy) * n + t] * b[t * n + x + s * gx];
    for (int r = 0; r < W; r++)
        for (int s = 0; s < W; s++)
            c[(y + r * gy) * n + x + s * gx] = acc[r][s];
}

/* `row` is small enough for registers, but its loops are as long as an argument says. */
kernel void scratch(global const float *a, global const float *b, global float *c, int n)
{
    float row[64];
    int g = get_global_id(0);
    for (int i = 0; i < n; i++)
        row[i] = a[i * n + g];
    for (int j = 0; j < n; j++) {
        float sum = 0;
        for (int i = 0; i < n; i++)
            sum += row[i] * b[j * n + i];
        c[j * n + g] = sum;
    }
}

/* Constant bounds, in loops that may not be unrolled. */
kernel void rolled(global const float *a, global float *c, int n)
{
    float last[W];
    int g = get_global_id(0);
#pragma unroll 1
    for (int i = 0; i < W; i++)
        last[i] = a[i * n + g];
#pragma unroll 1
    for (int i = 0; i < W; i++)
        c[i * n + g] = last[W - 1 - i];
}
