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
#ifndef PANEL_BYTES
#define PANEL_BYTES 32768
#endif
#define ROWS 6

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

/* Adds `sign` times the sums to `rows` x `columns` of C, which is taken as zero if `fresh`. */
static __attribute__((always_inline)) void store(global REAL *c, int pitch,
                                                 VECTOR sum[ROWS][VECTORS], int rows, int columns,
                                                 REAL sign, bool fresh)
{
    VECTOR copy[ROWS * VECTORS];
#pragma unroll
    for (int i = 0; i < ROWS * VECTORS; i++)
        copy[i] = sum[i / VECTORS][i % VECTORS];
#pragma unroll 1
    for (int i = 0; i < min(rows, ROWS); i++, c += pitch) {
        if (columns >= TILE_COLUMNS) {
            global loose *to = (global loose *)c;
#pragma unroll
            for (int j = 0; j < VECTORS; j++)
                to[j].lanes = sign * copy[i * VECTORS + j] + (fresh ? 0 : to[j].lanes);
        } else {
            for (int j = 0; j < columns; j++)
                c[j] = sign * ((REAL *)copy)[i * TILE_COLUMNS + j] + (fresh ? 0 : c[j]);
        }
    }
}

static void multiply(struct product p, int top, int left, local VECTOR *panel)
{
    int bottom = min(top + TILE_ROWS, p.rows), columns = p.columns - left;
    for (int start = 0; start < p.depth; start += DEPTH) {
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
            store(p.c + row * p.c_pitch + left, p.c_pitch, sum, bottom - row, columns,
                  p.subtract ? -1 : 1, start == 0 && !p.subtract);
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
