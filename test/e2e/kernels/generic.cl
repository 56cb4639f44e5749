/* OpenCL C 2.0: generic pointers, one of them in three spaces, and the newer atomics. */
float twice(const float *at)
{
    return 2.0f * *at;
}

kernel void generic_space(global const float *in, global float *out, global atomic_int *total)
{
    local float near[32];
    size_t i = get_global_id(0), me = get_local_id(0);
    float own[2] = { 1.0f, me };
    near[me] = twice(in + i);
    work_group_barrier(CLK_LOCAL_MEM_FENCE);
    const float *from = me < 8 ? (const float *)in + 128 + i : me < 24 ? (const float *)near + 31 - me
                                                                       : (const float *)own + (me & 1);
    out[i] = twice(from);
    atomic_fetch_add_explicit(total, 1, memory_order_relaxed, memory_scope_device);
}

#if defined(cl_khr_subgroups) || defined(__opencl_c_subgroups)
kernel void sub_groups(global const int *in, global int *out)
{
    int mine = in[get_global_id(0)] - 100;
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = sub_group_reduce_min(mine) + sub_group_broadcast(mine, 0) +
                            sub_group_scan_inclusive_add(mine) + get_sub_group_local_id();
}
#endif

#ifdef cl_intel_subgroups
kernel void blocks(global const uint *in, global uint *out)
{
    size_t first = 4 * (get_global_id(0) - get_sub_group_local_id());
    uint4 rows = intel_sub_group_block_read4(in + first);
    intel_sub_group_block_write4(out + first, rows.wzyx + sub_group_reduce_add(rows.x));
}
#endif
