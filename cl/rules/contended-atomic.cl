/* Many lanes update the same address atomically.
 *
 * Updates of one address happen one after another, whatever the number of
 * lanes.
 *
 * Combine the values within the work-group, and let one work-item do the
 * update. These kernels take groups of 64. */

kernel void before(global const int *in, global int *total)
{
    atomic_add(total, in[get_global_id(0)]);
}

kernel void after(global const int *in, global int *total)
{
    local int part[64];
    int me = get_local_id(0);
    part[me] = in[get_global_id(0)];
    for (int gap = 32; gap > 0; gap /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me < gap)
            part[me] += part[me + gap];
    }
    if (me == 0)
        atomic_add(total, part[0]);
}
