/* The panel of Householder QR, in strips. It leaves V, its transpose and G as `qr` does. */
#include "strip.cl"

#define BLOCK 128
#define RAKES 128

struct shared {
    float4 sums[GROUP], heads[4], total;
    float rakes[RAKES];
};

/* Four sums over the group at once, in three barriers where a tree takes ten. */
INLINE float4 group_sum(float4 mine, local struct shared *shared)
{
    int item = get_local_id(0);
    shared->sums[item] = mine;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < RAKES) {
        float sum = 0;
#pragma unroll 8
        for (int i = 0; i < 4 * GROUP; i += RAKES)
            sum += ((local float *)shared->sums)[i + item];
        shared->rakes[item] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < 4) {
        float sum = 0;
#pragma unroll 8
        for (int i = 0; i < RAKES; i += 4)
            sum += shared->rakes[i + item];
        ((local float *)&shared->total)[item] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return shared->total;
}

INLINE float4 products(const float x[EACH], const float4 mine[EACH], local struct shared *shared)
{
    float4 sum = 0;
    EACH_ROW(e)
        sum += x[e] * mine[e];
    return group_sum(sum, shared);
}

/* Makes the reflection of column j, which is column k of the strip, and applies it to the strip. */
INLINE void reflect(float4 mine[EACH], global float *v, global float *diagonal, int left, int j,
                    int k, int n, local struct shared *shared)
{
    float x[EACH];
    EACH_ROW(e)
        x[e] = e > 0 || ROW(e) >= j ? part(mine[e], k) : 0;
    if (ROW(0) == j)
        shared->heads[k] = mine[0];
    float4 sums = products(x, mine, shared), heads = shared->heads[k];

    float norm = copysign(sqrt(part(sums, k)), part(heads, k));
    float scale = norm != 0 ? rsqrt(part(sums, k) + norm * part(heads, k)) : 0;
    float4 along = scale * (sums + norm * heads);
    if (ROW(0) == j && j < n)
        x[0] += norm, diagonal[j] = -norm;
    EACH_ROW(e) {
        mine[e] = select(mine[e], mine[e] - scale * x[e] * along, (int4)(0, 1, 2, 3) > k);
        if (ROW(e) < n && j < n)
            v[j * n + ROW(e)] = scale * x[e];
    }
}

/* Applies the strip before column `first` to the panel that starts at `left`, and factors the
 * strip at `first`. The group of a finished strip holds its part of V, and adds to G. */
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
qr_ahead(global float *restrict a, global float *v, global float4 *restrict turned,
         global float *restrict gram, global float *restrict diagonal, int left, int first, int n)
{
    local struct shared shared;
    int item = get_local_id(0), column = left + 4 * get_group_id(0), done = max(left, first - 4);
    bool finished = column < first;
    float4 mine[EACH];
    EACH_ROW(e)
        mine[e] = load_row(finished ? v : a, ROW(e), column, n);

    for (int j = done; j < min(first, n); j++) {
        float x[EACH];
        EACH_ROW(e)
            x[e] = ROW(e) < n ? v[j * n + ROW(e)] : 0;
        float4 along = products(x, mine, &shared);
        if (finished && item < 4)
            gram[(column - left + item) * BLOCK + j - left] = part(along, item);
        along = finished ? 0 : along;
        EACH_ROW(e)
            mine[e] -= x[e] * along;
    }
    REJOIN();

    if (column == first) {
#pragma unroll
        for (int k = 0; k < 4; k++)
            reflect(mine, v, diagonal, left, first + k, k, n, &shared);
    }
    REJOIN();
    EACH_ROW(e) {
        /* Of the strip that was just factored, only R is wanted. */
        if (column > first || (column == first && e == 0))
            store_row(a, ROW(e), column, n, mine[e]);
        if (column == first - 4 && ROW(e) < n)
            turned[(ROW(e) * BLOCK + column - left) / 4] = mine[e];
    }
}
