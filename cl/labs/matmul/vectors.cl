/* The product tuned for GPUs. A group of 256 makes a 128 x 128 tile of C, and each item 8 x 8 of
 * it in registers. Memory moves four numbers at a time, so four local loads feed 64 multiply-adds.
 * There are two sets of tiles in local memory: the next is fetched while this one is multiplied,
 * which hides the latency of global memory and needs one barrier a round in place of two. */
#include "product.cl"

#ifndef DEPTH
#define DEPTH 8
#endif
#define TILE_ROWS 128
#define TILE_COLUMNS 128
#define FETCHES (DEPTH / 8)

/* In fours. A's tile is stored transposed, so that an item's rows lie side by side, and padded,
 * so that the stores which transpose it fall in different banks. */
#define A_PITCH (TILE_ROWS / 4 + 1)
#define B_PITCH (TILE_COLUMNS / 4)
#define SET (DEPTH * (A_PITCH + B_PITCH))
#define SCRATCH_TYPE REAL4
#define SCRATCH (2 * SET)

/* Zeros stand for what lies beyond the edge: all but the first `count`. */
static REAL4 load_edge(global const REAL *from, int count)
{
    return (REAL4)(count > 0 ? from[0] : 0, count > 1 ? from[1] : 0, count > 2 ? from[2] : 0,
                   count > 3 ? from[3] : 0);
}

/* An item's rows, and its columns, are two fours that lie half a tile apart. */
#define APART(i) ((i) / 4 * 64 + (i) % 4)

static __attribute__((always_inline)) void accumulate(REAL4 sum[8][2], local const REAL4 *a_tile,
                                                      local const REAL4 *b_tile)
{
#pragma unroll
    for (int k = 0; k < DEPTH; k++) {
        REAL4 upper = a_tile[k * A_PITCH], lower = a_tile[k * A_PITCH + 16];
        REAL4 left = b_tile[k * B_PITCH], right = b_tile[k * B_PITCH + 16];
        REAL a[8] = { upper.x, upper.y, upper.z, upper.w, lower.x, lower.y, lower.z, lower.w };
#pragma unroll
        for (int i = 0; i < 8; i++) {
            sum[i][0] += a[i] * left;
            sum[i][1] += a[i] * right;
        }
    }
}

/* `row` and `column` are those of the item's first element. */
static __attribute__((always_inline)) void store(struct product p, REAL4 sum[8][2], int row,
                                                 int column, bool whole)
{
    if (whole) {
#pragma unroll
        for (int i = 0; i < 8; i++) {
            global REAL4 *c = (global REAL4 *)(p.c + (row + APART(i)) * p.c_pitch + column);
            REAL4 left = p.subtract ? c[0] - sum[i][0] : sum[i][0];
            REAL4 right = p.subtract ? c[16] - sum[i][1] : sum[i][1];
            c[0] = left;
            c[16] = right;
        }
    } else if (row < p.rows && column < p.columns) {
        /* The loop below works on a copy, since indexing `sum` would drive it out of registers. */
        REAL4 copy[16];
#pragma unroll
        for (int i = 0; i < 16; i++)
            copy[i] = sum[i / 2][i % 2];
#pragma unroll 1
        for (int i = 0; i < 64; i++) {
            int y = row + APART(i / 8), x = column + APART(i % 8);
            global REAL *c = p.c + y * p.c_pitch + x;
            if (y < p.rows && x < p.columns)
                *c = p.subtract ? *c - ((REAL *)copy)[i] : ((REAL *)copy)[i];
        }
    }
}

static __attribute__((always_inline)) void multiply(struct product p, int top, int left,
                                                    local REAL4 *scratch)
{
    int item = get_local_id(0);
    /* 32 neighbours cover 4 x 8 blocks, the shape that loads the fewest different words. */
    int x = (item >> 1 & 7) | (item >> 2 & 8), y = (item & 1) | (item >> 3 & 2) | (item >> 4 & 12);
    int a_row = item / 2, a_k = item % 2 * 4, b_k = item / 32, b_column = item % 32 * 4;
    global const REAL *a = p.a + (top + a_row) * p.a_pitch + a_k;
    global const REAL *b = p.b + b_k * p.b_pitch + left + b_column;
    bool whole = p.aligned && top + TILE_ROWS <= p.rows && left + TILE_COLUMNS <= p.columns;

    REAL4 sum[8][2], next_a[FETCHES], next_b[FETCHES];
#pragma unroll
    for (int i = 0; i < 8; i++)
        sum[i][0] = sum[i][1] = 0;

    /* The first round only fetches; the last multiply follows the loop. */
    int set = 0;
    for (int start = 0; start < p.depth; start += DEPTH) {
#pragma unroll
        for (int i = 0; i < FETCHES; i++, a += 8, b += 8 * p.b_pitch) {
            if (whole && start + DEPTH <= p.depth) {
                next_a[i] = *(global const REAL4 *)a;
                next_b[i] = *(global const REAL4 *)b;
            } else {
                int rest = p.depth - start - 8 * i;
                next_a[i] = load_edge(a, top + a_row < p.rows ? rest - a_k : 0);
                next_b[i] = load_edge(b, b_k < rest ? p.columns - left - b_column : 0);
            }
        }
        if (start > 0)
            accumulate(sum, scratch + set + y, scratch + set + DEPTH * A_PITCH + x);
        set = SET - set;
#pragma unroll
        for (int i = 0; i < FETCHES; i++) {
            local REAL *a_tile = (local REAL *)(scratch + set + (8 * i + a_k) * A_PITCH) + a_row;
            a_tile[0] = next_a[i].x;
            a_tile[4 * A_PITCH] = next_a[i].y;
            a_tile[8 * A_PITCH] = next_a[i].z;
            a_tile[12 * A_PITCH] = next_a[i].w;
            scratch[set + DEPTH * A_PITCH + 8 * i * B_PITCH + item] = next_b[i];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (p.depth > 0)
        accumulate(sum, scratch + set + y, scratch + set + DEPTH * A_PITCH + x);
    store(p, sum, top + 4 * y, left + 4 * x, whole);
}

#define PRODUCT_GROUP __attribute__((reqd_work_group_size(256, 1, 1)))

#ifndef NO_KERNEL
kernel PRODUCT_GROUP void vectors(global const REAL *restrict a, global const REAL *restrict b,
                                  global REAL *restrict c, int n)
{
    local REAL4 scratch[SCRATCH];
    struct product p = { a, b, c, n, n, n, n, n, n, false, n % 4 == 0 };
    multiply(p, get_group_id(1) * TILE_ROWS, get_group_id(0) * TILE_COLUMNS, scratch);
}
#endif
