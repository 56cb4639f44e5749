/* Work-items that run together take different paths.
 *
 * Lanes share one instruction stream. When they part at a branch, both sides
 * run in turn with some lanes idle; in a loop, all wait for the longest.
 *
 * Order the data so that neighbours decide alike: sort by kind or by length,
 * or branch on the work-group. */

kernel void before(global float *data, int n)
{
    size_t i = get_global_id(0);
    float x = data[i];
    if (i % 2)
        for (int k = 0; k < n; k++)
            x = x * x - 0.5f;
    else
        for (int k = 0; k < n; k++)
            x = 0.5f * x + 0.25f;
    data[i] = x;
}

kernel void after(global float *data, int n)
{
    size_t i = get_global_id(0);
    float x = data[i];
    if (get_group_id(0) % 2)
        for (int k = 0; k < n; k++)
            x = x * x - 0.5f;
    else
        for (int k = 0; k < n; k++)
            x = 0.5f * x + 0.25f;
    data[i] = x;
}
