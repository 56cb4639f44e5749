/* A work-group loads the same global data many times.
 *
 * Caches save the trip to DRAM, but every repeat is still a request to them.
 *
 * Let the group load a tile into local memory once, each work-item one
 * element, and read it there. These kernels take groups of 16 x 16. */

kernel void before(global const float *a, global const float *b,
                   global float *c, int n)
{
    int col = get_global_id(0), row = get_global_id(1);
    float sum = 0.0f;
    for (int k = 0; k < n; k++)
        sum += a[row * n + k] * b[k * n + col];
    c[row * n + col] = sum;
}

kernel void after(global const float *a, global const float *b,
                  global float *c, int n)
{
    local float near_a[16][16], near_b[16][16];
    int col = get_global_id(0), x = get_local_id(0);
    int row = get_global_id(1), y = get_local_id(1);
    float sum = 0.0f;
    for (int start = 0; start < n; start += 16) {
        near_a[y][x] = a[row * n + start + x];
        near_b[y][x] = b[(start + y) * n + col];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 16; k++)
            sum += near_a[y][k] * near_b[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[row * n + col] = sum;
}
