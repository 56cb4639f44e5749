/* The panel of LU with partial pivoting, in strips. The pivots are those of `lu`. */
#include "strip.cl"

struct shared {
    uint largest[4];
    int where[4];
    float4 solved[4], pivot, displaced;
};

/* The row that the swaps of the strip at `done` bring to `row`. */
INLINE int source(int row, const int pivots[4], int done)
{
#pragma unroll
    for (int k = 3; k >= 0; k--)
        row = row == done + k ? pivots[k] : row == pivots[k] ? done + k : row;
    return row;
}

/* Eliminates with the four columns at `done`. Rows at the top are solved for on the way. */
INLINE void apply(float4 mine[EACH], global const float *a, int left, int done, int n,
                  local struct shared *shared)
{
#pragma unroll
    for (int k = 0; k < 4; k++) {
        int j = done + k;
        float factors[EACH];
        EACH_ROW(e)
            factors[e] = (e > 0 || ROW(e) > j) && ROW(e) < n ? a[j * n + ROW(e)] : 0;
        if (ROW(0) == j)
            shared->solved[k] = mine[0];
        barrier(CLK_LOCAL_MEM_FENCE);
        float4 top = shared->solved[k];
        EACH_ROW(e)
            mine[e] -= factors[e] * top;
    }
}

/* The first row from j down with the largest magnitude in column k of the strip. Magnitudes are
 * ordered as their bits are, so an integer atomic finds the largest. */
INLINE int find_pivot(const float4 mine[EACH], int left, int j, int k, local struct shared *shared)
{
    uint largest = 0;
    EACH_ROW(e)
        largest = max(largest, e > 0 || ROW(e) >= j ? as_uint(fabs(part(mine[e], k))) : 0);
    atomic_max(&shared->largest[k], largest);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (largest == shared->largest[k]) {
        int first = INT_MAX;
        EACH_ROW(e)
            if (ROW(e) >= j && as_uint(fabs(part(mine[e], k))) == largest)
                first = min(first, ROW(e));
        atomic_min(&shared->where[k], first);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return shared->where[k];
}

/* Swaps rows j and `pivot`, and returns the new row j. */
INLINE float4 exchange(float4 mine[EACH], int left, int j, int pivot, local struct shared *shared)
{
    bool holds = (pivot - left) % GROUP == get_local_id(0);
    if (holds)
        EACH_ROW(e)
            if (ROW(e) == pivot)
                shared->pivot = mine[e];
    if (ROW(0) == j)
        shared->displaced = mine[0];
    barrier(CLK_LOCAL_MEM_FENCE);
    float4 top = shared->pivot, displaced = shared->displaced;
    if (holds)
        EACH_ROW(e)
            mine[e] = ROW(e) == pivot ? displaced : mine[e];
    mine[0] = ROW(0) == j ? top : mine[0];
    return top;
}

INLINE void factor(float4 mine[EACH], global int *pivots, int left, int first, int n,
                   local struct shared *shared)
{
#pragma unroll
    for (int k = 0; k < 4; k++) {
        int j = first + k, pivot = find_pivot(mine, left, j, k, shared);
        float4 top = exchange(mine, left, j, pivot, shared);
        if (ROW(0) == j && j < n)
            pivots[j] = pivot;
        float scale = part(top, k) != 0 ? 1 / part(top, k) : 0;
        EACH_ROW(e) {
            float multiplier = part(mine[e], k) * scale;
            float4 next = select(mine[e], mine[e] - multiplier * top, (int4)(0, 1, 2, 3) > k);
            next = select(next, (float4)multiplier, (int4)(0, 1, 2, 3) == k);
            mine[e] = e > 0 || ROW(e) > j ? next : mine[e];
        }
    }
}

/* Applies the strip before column `first` to the panel that starts at `left`, and factors the
 * strip at `first`. Strips that are finished only swap their rows. */
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
lu_ahead(global float *a, global int *pivots, int left, int first, int n)
{
    local struct shared shared;
    int item = get_local_id(0), column = left + 4 * get_group_id(0), done = first - 4, swaps[4];
    if (item < 4)
        shared.largest[item] = 0, shared.where[item] = INT_MAX;
#pragma unroll
    for (int k = 0; k < 4; k++)
        swaps[k] = first > left && done + k < n ? pivots[done + k] : done + k;

    float4 mine[EACH];
    EACH_ROW(e)
        mine[e] = load_row(a, source(ROW(e), swaps, done), column, n);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (first > left && column > done)
        apply(mine, a, left, done, n, &shared);
    REJOIN();
    if (column == first)
        factor(mine, pivots, left, first, n, &shared);
    REJOIN();
    /* The strip that the others read has made its own swaps. */
    EACH_ROW(e)
        store_row(a, column == done ? n : ROW(e), column, n, mine[e]);
}
