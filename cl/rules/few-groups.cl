/* There are fewer work-groups than compute units.
 *
 * A work-group never spans compute units, so the others stay idle. GPUs want
 * several groups for each unit, to hide the wait for memory.
 *
 * Spread the work over more groups. `before` runs as one group, `after` with
 * a work-item for each element. */

kernel void before(global float *data, int n)
{
    for (int i = get_local_id(0); i < n; i += get_local_size(0))
        data[i] *= 2.0f;
}

kernel void after(global float *data, int n)
{
    int i = get_global_id(0);
    if (i < n)
        data[i] *= 2.0f;
}
