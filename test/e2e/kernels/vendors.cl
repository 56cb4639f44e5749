#pragma OPENCL EXTENSION cl_arm_integer_dot_product_int8 : enable
#define MOST (2 * 32)

__attribute__((amdgpu_flat_work_group_size(1, MOST), qcom_reqd_sub_group_size("half")))
__attribute__((vec_type_hint(float4)))
kernel void vendors(global const uint *in, global uint *out, global float *sums,
                    read_only image2d_t picture)
{
    size_t i = get_global_id(0), first = i / 8 * 16;
    uint2 pair = intel_sub_group_block_read2(in + first);
    uint2 pixels = intel_sub_group_block_read2(picture, (int2)(0, 0));
    pair.x = arm_dot(as_uchar4(pair.x), as_uchar4(pixels.x));
    intel_sub_group_block_write2(out + first, pair);
    sums[i] = sub_group_scan_inclusive_add(sub_group_reduce_max(sub_group_reduce_add(sums[i])));
#if defined(cl_khr_unlisted) && !defined(cl_khr_fp16)
    sums[i] *= 3.0f;
#endif
}
