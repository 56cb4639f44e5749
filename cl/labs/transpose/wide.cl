/* The padded transpose with enough loads in flight to fill a GPU's memory system: a group of
 * 16 x 16 turns a tile of 64 x 64, and each item loads four vectors before it uses any. */

#define TILE 64

static void turn_edge(global const float *in, global float *out, int n, int top, int left)
{
    for (int row = top + get_local_id(1); row < min(top + TILE, n); row += 16)
        for (int column = left + get_local_id(0); column < min(left + TILE, n); column += 16)
            out[column * n + row] = in[row * n + column];
}

kernel __attribute__((reqd_work_group_size(16, 16, 1))) void
wide(global const float *restrict in, global float *restrict out, int n)
{
    local float4 tile[TILE][TILE / 4];
    int x = get_local_id(0), y = get_local_id(1);
    /* Groups that run together go down the input, so that their stores continue each other. */
    int top = get_group_id(0) * TILE, left = get_group_id(1) * TILE;
    bool whole = n % 4 == 0 && top + TILE <= n && left + TILE <= n;
    if (whole) {
        global const float4 *from = (global const float4 *)(in + (top + 4 * y) * n + left) + x;
        float4 a = from[0], b = from[n / 4], c = from[n / 4 * 2], d = from[n / 4 * 3];
        /* Each 4 x 4 block turns in registers. Padding would misalign the vectors, so the XOR
         * spreads a column over the banks in its place. */
        tile[4 * x][y ^ x] = (float4)(a.x, b.x, c.x, d.x);
        tile[4 * x + 1][y ^ x] = (float4)(a.y, b.y, c.y, d.y);
        tile[4 * x + 2][y ^ x] = (float4)(a.z, b.z, c.z, d.z);
        tile[4 * x + 3][y ^ x] = (float4)(a.w, b.w, c.w, d.w);
    } else {
        turn_edge(in, out, n, top, left);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (whole) {
#pragma unroll
        for (int i = 4 * y; i < 4 * y + 4; i++)
            ((global float4 *)(out + (left + i) * n + top))[x] = tile[i][x ^ y];
    }
}
