/* A = Q R by Householder reflections, for an n x n matrix stored by columns. Reflection j is
 * I - v v', with v scaled so that v' v = 2, and is kept as column j of V.
 *
 * A panel's reflections are applied to the columns C beyond it all at once, as C -= V Y, where
 * (I + G) Y = V' C and G is the part of V' V below the diagonal. So the update is two products. */

#define BLOCK 128
#ifndef GROUP
#define GROUP 256 /* a power of two */
#endif

static float2 group_sum(float2 mine, local float2 *sums)
{
    int item = get_local_id(0);
    sums[item] = mine;
    for (int gap = GROUP / 2; gap > 0; gap /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        if (item < gap)
            sums[item] += sums[item + gap];
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    return sums[0];
}

/* An item takes eight of its rows at once: a vector on a CPU, and loads in flight on a GPU. */
static float8 eight(global const float *x)
{
    return (float8)(x[0], x[GROUP], x[2 * GROUP], x[3 * GROUP], x[4 * GROUP], x[5 * GROUP],
                    x[6 * GROUP], x[7 * GROUP]);
}

static float total(float8 x)
{
    float4 four = x.lo + x.hi;
    return (four.x + four.y) + (four.z + four.w);
}

/* This item's share of x' x and of x' y. */
static float2 products(global const float *x, global const float *y, int row, int n)
{
    float8 xx = 0, xy = 0;
    for (; row + 7 * GROUP < n; row += 8 * GROUP) {
        float8 some = eight(x + row);
        xx += some * some;
        xy += some * eight(y + row);
    }
    float2 sum = (float2)(total(xx), total(xy));
#pragma unroll
    for (int i = 0; i < 7; i++, row += GROUP)
        sum += row < n ? x[row] * (float2)(x[row], y[row]) : 0;
    return sum;
}

static void subtract(global float *y, float scale, global const float *x, int row, int n)
{
    for (; row + 7 * GROUP < n; row += 8 * GROUP) {
        float next[8];
        vstore8(eight(y + row) - scale * eight(x + row), 0, next);
#pragma unroll
        for (int i = 0; i < 8; i++)
            y[row + i * GROUP] = next[i];
    }
    for (; row < n; row += GROUP)
        y[row] -= scale * x[row];
}

/* Makes reflection j, with one group for each column of the panel that starts at `left`. Each
 * works v out for itself, so none waits for another. Those before j add an element to G; the one
 * at j stores v, as a column of V and a row of `turned`; those after j reflect their column.
 * All read column j of A, so R's diagonal goes to a buffer of its own. */
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
reflect(global float *a, global float *restrict v, global float *restrict turned,
                    global float *restrict gram, global float *restrict diagonal, int left, int j,
                    int n)
{
    local float2 sums[GROUP];
    int item = get_local_id(0), column = left + get_group_id(0);
    global const float *x = a + j * n;
    global float *other = (column < j ? v : a) + column * n;

    float head = x[j], other_head = other[j];
    float2 sum = group_sum(products(x, other, j + item, n), sums);

    /* v is x with its norm added to its head, on the side where nothing cancels. */
    float norm = copysign(sqrt(sum.x), head);
    float scale = norm != 0 ? rsqrt(sum.x + norm * head) : 0;
    float along = scale * (sum.y + norm * other_head);

    if (column < j) {
        if (item == 0)
            gram[(column - left) * BLOCK + j - left] = along;
    } else if (column == j) {
#pragma unroll 8
        for (int row = left + item; row < n; row += GROUP)
            v[j * n + row] = turned[row * BLOCK + j - left] =
                row < j ? 0 : scale * (row == j ? head + norm : x[row]);
        if (item == 0)
            diagonal[j] = -norm;
    } else {
        subtract(other, along * scale, x, j + 1 + item, n);
        if (item == 0)
            other[j] = other_head - along * scale * (head + norm);
    }
}
