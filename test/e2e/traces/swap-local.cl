/* Transposes to and fro between two tiles. */
kernel void swap(global float *a, global float *o, int n)
{
    local float A[32][ROW], B[32][ROW];
    local float(*from)[ROW] = A, (*to)[ROW] = B;
    int x = get_local_id(0), y = get_local_id(1);
    from[y][x] = a[y * 32 + x];
    for (int t = 0; t < n; t++) {
        barrier(CLK_LOCAL_MEM_FENCE);
        to[y][x] = from[x][y] * 2.0f;
        local float(*was)[ROW] = from;
        from = to;
        to = was;
    }
    o[y * 32 + x] = from[y][x];
}
