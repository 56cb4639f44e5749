/* The product tuned for CPUs, where a work-group is a thread and its parallelism is the vector
 * unit. One work-item copies a narrow panel of B into consecutive memory, where it stays in cache,
 * and runs down A six rows at a time, with 6 x VECTORS vectors of C in registers. */
#include "product.cl"

/* Elements in one of the device's vectors, and vectors across a panel: 4 suits 32 registers. */
#ifndef WIDTH
#define WIDTH 16
#endif
#ifndef VECTORS
#define VECTORS 4
#endif
#define ROWS 6
#define PANEL_BYTES 32768

#define VECTOR JOIN(REAL, WIDTH)
#define TILE_ROWS 384
#define TILE_COLUMNS (WIDTH * VECTORS)
#define SCRATCH_TYPE VECTOR
#define SCRATCH (PANEL_BYTES / (int)sizeof(VECTOR))
#define DEPTH (SCRATCH / VECTORS)

/* A vector that may start at any element. */
typedef struct __attribute__((packed)) {
    VECTOR lanes;
} loose;

static void pack(local VECTOR *panel, global const REAL *b, int pitch, int depth, int columns)
{
    for (int k = 0; k < depth; k++, b += pitch, panel += VECTORS) {
        if (columns >= TILE_COLUMNS) {
#pragma unroll
            for (int j = 0; j < VECTORS; j++)
                panel[j] = ((global const loose *)b)[j].lanes;
        } else {
            for (int j = 0; j < TILE_COLUMNS; j++)
                ((local REAL *)panel)[j] = j < columns ? b[j] : 0;
        }
    }
}

/* Writes the first `count` lanes, added to what is there unless `fresh`. */
static void store_lanes(global REAL *to, VECTOR sum, int count, bool fresh)
{
    if (count >= WIDTH) {
        global loose *whole = (global loose *)to;
        whole->lanes = fresh ? sum : whole->lanes + sum;
        return;
    }
    for (int j = 0; j < count; j++)
        to[j] = fresh ? sum[j] : to[j] + sum[j];
}

static void multiply(struct product p, int top, int left, local VECTOR *panel)
{
    int bottom = min(top + TILE_ROWS, p.rows), columns = p.columns - left;
    for (int start = 0; start < p.depth || start == 0; start += DEPTH) {
        int depth = min(DEPTH, p.depth - start);
        pack(panel, p.b + start * p.b_pitch + left, p.b_pitch, depth, columns);
        for (int row = top; row < bottom; row += ROWS) {
            global const REAL *a[ROWS];
            VECTOR sum[ROWS][VECTORS];
#pragma unroll
            for (int i = 0; i < ROWS; i++) {
                /* Rows beyond the edge repeat the last, which keeps tests out of the inner loop. */
                a[i] = p.a + min(row + i, bottom - 1) * p.a_pitch + start;
#pragma unroll
                for (int j = 0; j < VECTORS; j++)
                    sum[i][j] = 0;
            }
            for (int k = 0; k < depth; k++) {
#pragma unroll
                for (int i = 0; i < ROWS; i++) {
#pragma unroll
                    for (int j = 0; j < VECTORS; j++)
                        sum[i][j] += a[i][k] * panel[k * VECTORS + j];
                }
            }
#pragma unroll
            for (int i = 0; i < ROWS; i++) {
#pragma unroll
                for (int j = 0; j < VECTORS; j++)
                    store_lanes(p.c + (row + i) * p.c_pitch + left + j * WIDTH,
                                p.subtract ? -sum[i][j] : sum[i][j],
                                row + i < bottom ? columns - j * WIDTH : 0,
                                start == 0 && !p.subtract);
            }
        }
    }
}

#define PRODUCT_GROUP __attribute__((reqd_work_group_size(1, 1, 1)))

#ifndef NO_KERNEL
kernel PRODUCT_GROUP void panels(global const REAL *restrict a, global const REAL *restrict b,
                                 global REAL *restrict c, int n)
{
    local VECTOR panel[SCRATCH];
    struct product p = { a, b, c, n, n, n, n, n, n, false, false };
    multiply(p, get_group_id(1) * TILE_ROWS, get_group_id(0) * TILE_COLUMNS, panel);
}
#endif
