/* `vectors`, with no wait left in its loop. An item's numbers for the next k are loaded from local
 * memory while it multiplies those of this k, even across the barrier between two tiles. A group of
 * 16 x 16 makes 128 x 256 of C, so six local loads feed 128 multiply-adds. */

#ifndef WHOLE
#define WHOLE 0 /* 1 if n is a multiple of 256, so that no tile has an edge */
#endif

#define SIDE 16
#define ROWS 8
#define COLUMNS 16
#define DEPTH 8

/* In fours, and laid out as in `vectors`. */
#define A_PITCH (SIDE * ROWS / 4 + 1)
#define B_PITCH (SIDE * COLUMNS / 4)
#define SET (DEPTH * (A_PITCH + B_PITCH))

#define INLINE static __attribute__((always_inline))

/* An item's share of two tiles: one four of A and two of B. */
struct share {
    global const float *a, *b;
    int a_rows, b_columns; /* how many are left before the edge */
    float4 of_a, of_b[2];
};

/* The four at `from`, which has `rows` and `columns` left before the edge. Beyond it lie zeros. */
INLINE float4 four_at(global const float *from, int rows, int columns)
{
    if (WHOLE)
        return *(global const float4 *)from;
    int count = rows > 0 ? columns : 0;
    return (float4)(count > 0 ? from[0] : 0, count > 1 ? from[1] : 0, count > 2 ? from[2] : 0,
                    count > 3 ? from[3] : 0);
}

/* Past the last tile it fetches that again, for nothing, which keeps a branch out of the loop. */
INLINE void fetch(struct share *share, int k, int n)
{
    int item = get_local_id(0), on = k > 0 && k < n ? DEPTH : 0;
    share->a += on;
    share->b += on * n;
    share->of_a = four_at(share->a, share->a_rows, n - k - item % 2 * 4);
#pragma unroll
    for (int i = 0; i < 2; i++)
        share->of_b[i] =
            four_at(share->b + 4 * i * n, n - k - item / B_PITCH - 4 * i, share->b_columns);
}

INLINE void put(local float4 *tiles, const struct share *share)
{
    int item = get_local_id(0);
    local float *a = (local float *)(tiles + item % 2 * 4 * A_PITCH) + item / 2;
    a[0] = share->of_a.x;
    a[4 * A_PITCH] = share->of_a.y;
    a[8 * A_PITCH] = share->of_a.z;
    a[12 * A_PITCH] = share->of_a.w;
    tiles[DEPTH * A_PITCH + item] = share->of_b[0];
    tiles[DEPTH * A_PITCH + 4 * B_PITCH + item] = share->of_b[1];
}

INLINE void load(float *to, int count, local const float4 *from)
{
#pragma unroll
    for (int i = 0; i < count; i += 4) {
        float4 four = from[i / 4 * SIDE];
        to[i] = four.x, to[i + 1] = four.y, to[i + 2] = four.z, to[i + 3] = four.w;
    }
}

/* To and fro, so that each multiply-add shares an operand with the one before it. */
INLINE void accumulate(float sum[ROWS][COLUMNS], const float *a, const float *b)
{
#pragma unroll
    for (int at = 0; at < ROWS * COLUMNS; at++) {
        int i = at / COLUMNS, j = i % 2 ? COLUMNS - 1 - at % COLUMNS : at % COLUMNS;
        sum[i][j] += a[i] * b[j];
    }
}

/* An item's rows, and its columns, come in fours that lie 4 SIDE apart. */
INLINE void store(global float *c, float sum[ROWS][COLUMNS], int top, int left, int n)
{
#pragma unroll
    for (int at = 0; at < ROWS * COLUMNS; at += 4) {
        int i = at / COLUMNS, j = at % COLUMNS;
        int row = top + i / 4 * 4 * SIDE + i % 4, column = left + j * SIDE;
        global float *to = c + row * n + column;
        if (WHOLE)
            *(global float4 *)to = (float4)(sum[i][j], sum[i][j + 1], sum[i][j + 2], sum[i][j + 3]);
#pragma unroll
        for (int e = 0; e < 4; e++)
            if (!WHOLE && row < n && column + e < n)
                to[e] = sum[i][j + e];
    }
}

kernel __attribute__((reqd_work_group_size(SIDE * SIDE, 1, 1))) void
pipelined(global const float *restrict a, global const float *restrict b, global float *restrict c,
          int n)
{
    local float4 tiles[2 * SET];
    int item = get_local_id(0), lane = item % 32, warp = item / 32;
    int top = get_group_id(1) * SIDE * ROWS, left = get_group_id(0) * SIDE * COLUMNS;
    int x = warp % 2 * 8 + lane / 2 % 8, y = warp / 2 * 4 + lane / 16 * 2 + lane % 2;
    int a_row = top + item / 2, b_column = left + item % B_PITCH * 4;
    struct share share = { .a = a + a_row * n + item % 2 * 4,
                           .b = b + item / B_PITCH * n + b_column,
                           .a_rows = n - a_row,
                           .b_columns = n - b_column };
    float sum[ROWS][COLUMNS] = { { 0 } }, column[2][ROWS], row[2][COLUMNS];

    fetch(&share, 0, n);
    put(tiles, &share);
    fetch(&share, DEPTH, n);
    barrier(CLK_LOCAL_MEM_FENCE);
    load(column[0], ROWS, tiles + y);
    load(row[0], COLUMNS, tiles + DEPTH * A_PITCH + x);
    int set = 0;
#pragma unroll 1
    for (int start = 0; start < n; start += DEPTH) {
#pragma unroll
        for (int k = 0; k < DEPTH; k++) {
            int next = (k + 1) % DEPTH;
            if (next == 0) {
                set = SET - set;
                put(tiles + set, &share);
                fetch(&share, start + 2 * DEPTH, n);
                barrier(CLK_LOCAL_MEM_FENCE);
            }
            load(column[next % 2], ROWS, tiles + set + next * A_PITCH + y);
            load(row[next % 2], COLUMNS, tiles + set + DEPTH * A_PITCH + next * B_PITCH + x);
            accumulate(sum, column[k % 2], row[k % 2]);
        }
    }
    store(c, sum, top + 4 * y, left + 4 * x, n);
}
