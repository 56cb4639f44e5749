/* Forward substitution, L y = x, for many vectors x and one small lower triangle L, which is
 * stored by columns. All three factorisations need it between a panel and its update. */

#define BLOCK 128 /* the largest triangle */

/* Element i of vector v is x[x_at + v * x_next + i * x_step], summed over `slices` arrays that
 * lie `x_slice` apart. It is solved in place, and copied to y[v * BLOCK + i]. With `unit`, L's
 * diagonal is taken as ones. */
#define PARAMETERS                                                                                 \
    global const float *l, int l_at, int l_pitch, int unit, global float *x, int x_at, int x_next, \
        int x_step, int x_slice, int slices, global float *y, int size, int vectors

#if defined(PANELS) && PANELS

/* For a CPU: one item has 16 vectors, one in each lane. */
kernel void solve(PARAMETERS)
{
    local float16 rows[BLOCK];
    local float *lanes = (local float *)rows;
    int first = get_group_id(0) * 16, count = min(16, vectors - first);
    l += l_at;
    x += x_at + first * x_next;
    for (int i = 0; i < size; i++) {
        rows[i] = 0;
        for (int s = 0; s < slices; s++)
            for (int v = 0; v < count; v++)
                lanes[16 * i + v] += x[s * x_slice + v * x_next + i * x_step];
    }
    for (int k = 0; k < size; k++, l += l_pitch) {
        float16 solved = rows[k] = unit ? rows[k] : rows[k] / l[k];
        for (int i = k + 1; i < size; i++)
            rows[i] -= l[i] * solved;
    }
    for (int i = 0; i < size; i++)
        for (int v = 0; v < count; v++)
            x[v * x_next + i * x_step] = y[(first + v) * BLOCK + i] = lanes[16 * i + v];
}

#elif !defined(NO_KERNEL)

#define TOGETHER 8

/* For a GPU: item i of a group of BLOCK holds element i of TOGETHER vectors. */
kernel void solve(PARAMETERS)
{
    local float8 solved[BLOCK];
    int i = get_local_id(0), first = get_group_id(0) * TOGETHER;
    int count = i < size ? min(TOGETHER, vectors - first) : 0;
    l += l_at + i;
    x += x_at + first * x_next + i * x_step;

    float lanes[TOGETHER] = { 0 };
    for (int s = 0; s < slices; s++) {
#pragma unroll
        for (int v = 0; v < TOGETHER; v++)
            lanes[v] += v < count ? x[s * x_slice + v * x_next] : 0;
    }
    float8 mine = vload8(0, lanes);
    float scale = unit || i >= size ? 1 : 1 / l[i * l_pitch];
    for (int k = 0; k < size; k++) {
        float factor = i > k && i < size ? l[k * l_pitch] : 0;
        if (i == k)
            solved[k] = mine * scale;
        barrier(CLK_LOCAL_MEM_FENCE);
        mine -= factor * solved[k];
    }
    vstore8(mine * scale, 0, lanes);
#pragma unroll
    for (int v = 0; v < TOGETHER; v++)
        if (v < count)
            x[v * x_next] = y[(first + v) * BLOCK + i] = lanes[v];
}

#endif
