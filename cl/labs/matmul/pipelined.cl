/* `vectors`, with no wait left in its loop. An item's numbers for the next k are loaded from local
 * memory while it multiplies those of this k, even across the barrier between two tiles. Each item
 * makes more of C, so that fewer loads feed each multiply-add. */

#ifndef ROWS
#define ROWS 8
#endif
#ifndef COLUMNS
#define COLUMNS 16
#endif
#ifndef DOWN
#define DOWN 16
#endif
#ifndef ACROSS
#define ACROSS 16
#endif
#ifndef DEPTH
#define DEPTH 8
#endif
#ifndef LANES
#define LANES 8
#endif
#ifndef ORDER
#define ORDER 0
#endif
#ifndef WHOLE
#define WHOLE 0
#endif
#ifndef EARLY
#define EARLY 1
#endif

#define GROUP (DOWN * ACROSS)
#define TILE_ROWS (DOWN * ROWS)
#define TILE_COLUMNS (ACROSS * COLUMNS)
#define A_FETCHES (TILE_ROWS * DEPTH / 4 / GROUP)
#define B_FETCHES (TILE_COLUMNS * DEPTH / 4 / GROUP)

/* In fours, and laid out as in `vectors`. */
#define A_PITCH (TILE_ROWS / 4 + 1)
#define B_PITCH (TILE_COLUMNS / 4)
#define SET (DEPTH * (A_PITCH + B_PITCH))

/* Where an item's fetch i lies, from its first. */
#define A_ROW(i) ((i) * (GROUP / 2) % TILE_ROWS)
#define A_K(i) ((i) * (GROUP / 2) / TILE_ROWS * 8)
#define B_K(i) ((i) * (GROUP / B_PITCH))

#define INLINE static __attribute__((always_inline))

/* The four at `from`, which has `rows` and `columns` left before the edge. Beyond it lie zeros. */
INLINE float4 fetch(global const float *from, int rows, int columns)
{
    if (WHOLE)
        return *(global const float4 *)from;
    int count = rows > 0 ? columns : 0;
    return (float4)(count > 0 ? from[0] : 0, count > 1 ? from[1] : 0, count > 2 ? from[2] : 0,
                    count > 3 ? from[3] : 0);
}

INLINE void load(float *to, int count, local const float4 *from, int apart)
{
#pragma unroll
    for (int i = 0; i < count; i += 4) {
        float4 four = from[i / 4 * apart];
        to[i] = four.x, to[i + 1] = four.y, to[i + 2] = four.z, to[i + 3] = four.w;
    }
}

INLINE void accumulate(float sum[ROWS][COLUMNS], const float *a, const float *b)
{
#pragma unroll
    for (int at = 0; at < ROWS * COLUMNS; at++) {
#if ORDER < 2
        int i = at / COLUMNS, j = ORDER == 1 && i % 2 ? COLUMNS - 1 - at % COLUMNS : at % COLUMNS;
#else
        int j = at / ROWS, i = ORDER == 3 && j % 2 ? ROWS - 1 - at % ROWS : at % ROWS;
#endif
        sum[i][j] += a[i] * b[j];
    }
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
pipelined(global const float *restrict a, global const float *restrict b, global float *restrict c,
          int n)
{
    local float4 tiles[2 * SET];
    int item = get_local_id(0), lane = item % 32, warp = item / 32;
    int top = get_group_id(1) * TILE_ROWS, left = get_group_id(0) * TILE_COLUMNS;
    int x = warp % (ACROSS / LANES) * LANES + lane / 2 % LANES;
    int y = warp / (ACROSS / LANES) * (32 / LANES) + lane / (2 * LANES) * 2 + lane % 2;
    int a_row = item / 2, a_k = item % 2 * 4, b_k = item / B_PITCH, b_column = item % B_PITCH * 4;
    a += (top + a_row) * n + a_k;
    b += b_k * n + left + b_column;

    float sum[ROWS][COLUMNS] = { { 0 } }, column[2][ROWS], row[2][COLUMNS];
    float4 next_a[A_FETCHES], next_b[B_FETCHES];
    int set = 0;
#define FETCH(start) \
    _Pragma("unroll") for (int i = 0; i < A_FETCHES; i++) \
        next_a[i] = fetch(a + A_ROW(i) * n + A_K(i), n - top - a_row - A_ROW(i), n - (start) - a_k - A_K(i)); \
    _Pragma("unroll") for (int i = 0; i < B_FETCHES; i++) \
        next_b[i] = fetch(b + B_K(i) * n, n - (start) - b_k - B_K(i), n - left - b_column);
#define STASH(set) \
    _Pragma("unroll") for (int i = 0; i < A_FETCHES; i++) { \
        local float *to = (local float *)(tiles + (set) + (a_k + A_K(i)) * A_PITCH) + a_row + A_ROW(i); \
        to[0] = next_a[i].x, to[4 * A_PITCH] = next_a[i].y; \
        to[8 * A_PITCH] = next_a[i].z, to[12 * A_PITCH] = next_a[i].w; \
    } \
    _Pragma("unroll") for (int i = 0; i < B_FETCHES; i++) \
        tiles[(set) + DEPTH * A_PITCH + i * GROUP + item] = next_b[i];
#define LOAD(k) \
    load(column[(k) % 2], ROWS, tiles + set + (k) * A_PITCH + y, DOWN); \
    load(row[(k) % 2], COLUMNS, tiles + set + DEPTH * A_PITCH + (k) * B_PITCH + x, ACROSS);
    FETCH(0)
    STASH(0)
#if EARLY
    if (DEPTH < n) { a += DEPTH; b += DEPTH * n; }
    FETCH(DEPTH)
#endif
    barrier(CLK_LOCAL_MEM_FENCE);
    LOAD(0)
#pragma unroll 1
    for (int start = DEPTH; start < n + DEPTH; start += DEPTH) {
#if !EARLY
        int on = start < n ? DEPTH : 0;
        a += on; b += on * n;
        FETCH(start)
#endif
#pragma unroll
        for (int k = 0; k < DEPTH; k++) {
            if (k == DEPTH - 1) {
                set = SET - set;
                STASH(set)
#if EARLY
                int on = start + DEPTH < n ? DEPTH : 0;
                a += on; b += on * n;
                FETCH(start + DEPTH)
#endif
                barrier(CLK_LOCAL_MEM_FENCE);
            }
            LOAD((k + 1) % DEPTH)
            accumulate(sum, column[k % 2], row[k % 2]);
        }
    }
#pragma unroll
    for (int i = 0; i < ROWS; i++) {
#pragma unroll
        for (int j = 0; j < COLUMNS; j += 4) {
            int r = top + i / 4 * 4 * DOWN + 4 * y + i % 4, q = left + j * ACROSS + 4 * x;
            global float *to = c + r * n + q;
            if (WHOLE) {
                *(global float4 *)to = (float4)(sum[i][j], sum[i][j + 1], sum[i][j + 2], sum[i][j + 3]);
            } else {
#pragma unroll
                for (int e = 0; e < 4; e++)
                    if (r < n && q + e < n)
                        to[e] = sum[i][j + e];
            }
        }
    }
}
