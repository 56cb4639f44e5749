/* Each group reverses its part. With REQUIRED, the kernel says how large its groups are. */
#ifdef REQUIRED
#define GROUP REQUIRED
__attribute__((reqd_work_group_size(REQUIRED, 1, 1)))
#else
#define GROUP 256
#endif
kernel void mirror(global const float *in, global float *out)
{
    local float part[GROUP];
    part[get_local_id(0)] = in[get_global_id(0)];
#ifndef HASTY
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    out[get_global_id(0)] = 2 * part[GROUP - 1 - get_local_id(0)];
}
