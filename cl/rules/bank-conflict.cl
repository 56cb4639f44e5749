/* Lanes want different words from one local-memory bank.
 *
 * Local memory is dealt across banks, usually 32 of 4 bytes, and a bank
 * gives one word in each pass. A column of a tile 32 floats wide lies wholly
 * in one bank, so reading it takes 32 passes. Lanes that read the same word
 * share a pass.
 *
 * One more element in each row shifts every row by a bank. These kernels
 * take groups of 32. */

kernel void before(global const float *in, global float *out)
{
    local float tile[32][32];
    int x = get_local_id(0);
    size_t start = get_group_id(0) * 32 * 32;
    for (int y = 0; y < 32; y++)
        tile[y][x] = in[start + y * 32 + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int y = 0; y < 32; y++)
        out[start + y * 32 + x] = tile[x][y];
}

kernel void after(global const float *in, global float *out)
{
    local float tile[32][32 + 1];
    int x = get_local_id(0);
    size_t start = get_group_id(0) * 32 * 32;
    for (int y = 0; y < 32; y++)
        tile[y][x] = in[start + y * 32 + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int y = 0; y < 32; y++)
        out[start + y * 32 + x] = tile[x][y];
}
