/* Local memory of both kinds, asynchronous copies, atomics and type punning. */
kernel void groups(global const float *in, global float *out, global uint *bins, local uint *shared)
{
    local float staged[32];
    size_t me = get_local_id(0), first = get_group_id(0) * 32;
    event_t arrived = async_work_group_strided_copy(staged, in + 2 * first, 32, 2, 0);
    shared[me] = 0;
    wait_group_events(1, &arrived);
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(&shared[(uint)(staged[me] * 32.0f) & 31]);
    ((local uint *)staged)[me] ^= 0x80000000u;
    staged[me] += 1.0f;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&bins[me], shared[me]);
    atomic_max((global int *)bins + 32, (int)me - 7);
    event_t left = async_work_group_copy(out + first, staged, 32, 0);
    wait_group_events(1, &left);
}
