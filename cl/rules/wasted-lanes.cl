/* The group size is not a multiple of the lane count.
 *
 * Hardware runs a fixed number of lanes at a time, often 32 or 64, and never
 * fills them from two groups. A group of 40 takes as long as one of 64.
 *
 * Use a multiple of the lane count. Round the global size up, and let the
 * spare work-items return. */

__attribute__((reqd_work_group_size(40, 1, 1)))
kernel void before(global float *data)
{
    data[get_global_id(0)] *= 2.0f;
}

__attribute__((reqd_work_group_size(64, 1, 1)))
kernel void after(global float *data)
{
    data[get_global_id(0)] *= 2.0f;
}
