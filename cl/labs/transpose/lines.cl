/* The transpose for a CPU, which moves memory in lines of sixteen floats. One item turns blocks of
 * 16 x 16 in its vector registers, so that every load and store is a whole line. */
#include "stream.cl"

/* An item's tile. Each row of the output is a page of its own, and a core remembers few pages. */
#define ROWS 1024
#define COLUMNS 256

/* Dealing two rows into their even and odd elements, four times over, transposes the block. */
static __attribute__((always_inline)) void turn(float16 block[16])
{
#pragma unroll
    for (int round = 0; round < 4; round++) {
        float16 dealt[16];
#pragma unroll
        for (int i = 0; i < 8; i++) {
            dealt[i] = (float16)(block[2 * i].even, block[2 * i + 1].even);
            dealt[i + 8] = (float16)(block[2 * i].odd, block[2 * i + 1].odd);
        }
#pragma unroll
        for (int i = 0; i < 16; i++)
            block[i] = dealt[i];
    }
}

kernel __attribute__((reqd_work_group_size(1, 1, 1))) void
lines(global const float *restrict in, global float *restrict out, int n)
{
    int top = get_group_id(0) * ROWS, left = get_group_id(1) * COLUMNS;
    for (int row = top; row < min(top + ROWS, n); row += 16) {
        for (int column = left; column < min(left + COLUMNS, n); column += 16) {
            if (n % 16 == 0) {
                /* Each block asks for one whole row of the next sixteen. */
                global const float *later = in + (row + 16 + (column - left) / 16) * n + left;
                float16 block[16];
#pragma unroll
                for (int i = 0; i < 16; i++) {
                    block[i] = *(global const float16 *)(in + (row + i) * n + column);
                    ASK_FOR(later + 16 * i);
                }
                turn(block);
#pragma unroll
                for (int i = 0; i < 16; i++)
                    STREAM(block[i], (global float16 *)(out + (column + i) * n + row));
            } else {
                /* Rows do not start on lines, so only the blocking is left. */
                for (int x = column; x < min(column + 16, n); x++)
                    for (int y = row; y < min(row + 16, n); y++)
                        out[x * n + y] = in[y * n + x];
            }
        }
    }
}
