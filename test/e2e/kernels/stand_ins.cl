/* Stand-ins for vendors' built-ins, for the fake driver to put before every source. Sub-groups
 * have eight work-items. Those that would need the other items' values only have the right type. */
#define cl_arm_integer_dot_product_int8 1
#define cl_intel_subgroups 1
#define cl_khr_unlisted 1
#define STAND_IN static inline __attribute__((overloadable))

STAND_IN uint stand_in_lane(void) { return get_local_id(0) % 8; }
#undef get_sub_group_local_id
#undef get_max_sub_group_size
#undef sub_group_reduce_add
#undef sub_group_reduce_max
#undef sub_group_scan_inclusive_add
#define get_sub_group_local_id() stand_in_lane()
#define get_max_sub_group_size() 8u
#define sub_group_reduce_add(x) (x)
#define sub_group_reduce_max(x) (x)
#define sub_group_scan_inclusive_add(x) (x)

STAND_IN uint stand_in_dot(uchar4 a, uchar4 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}
#define arm_dot(a, b) stand_in_dot(a, b)

STAND_IN uint2 stand_in_read2(const global uint *from)
{
    return (uint2)(from[stand_in_lane()], from[stand_in_lane() + 8]);
}

STAND_IN uint2 stand_in_read2(read_only image2d_t image, int2 at)
{
    int2 own = (int2)(at.x / 16 + stand_in_lane(), at.y);
    return read_imageui(image, own).xy;
}
#define intel_sub_group_block_read2 stand_in_read2

STAND_IN void stand_in_write2(global uint *to, uint2 value)
{
    to[stand_in_lane()] = value.x;
    to[stand_in_lane() + 8] = value.y;
}
#define intel_sub_group_block_write2 stand_in_write2
