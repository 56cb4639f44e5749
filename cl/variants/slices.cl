/* For a variant that is launched in slices, as src/run/slices.h describes. Its last argument holds
 * the slice's first group, and the groups that the slice lacks of the whole range. */
#define clroof_pick(sizes, d)                                                                     \
    ((size_t)((d) == 0 ? (sizes).x : (d) == 1 ? (sizes).y : (d) == 2 ? (sizes).z : 0))
#define clroof_before(d) clroof_pick(clroof_slice.lo, d)
#define clroof_lacking(d) clroof_pick(clroof_slice.hi, d)

#define get_group_id(d) (get_group_id(d) + clroof_before(d))
#define get_num_groups(d) (get_num_groups(d) + clroof_lacking(d))
#define get_global_id(d) (get_global_id(d) + clroof_before(d) * get_local_size(d))
#define get_global_size(d) (get_global_size(d) + clroof_lacking(d) * get_local_size(d))
#define get_global_linear_id()                                                                    \
    (get_global_id(0) - get_global_offset(0) +                                                    \
     get_global_size(0) * (get_global_id(1) - get_global_offset(1) +                              \
                           get_global_size(1) * (get_global_id(2) - get_global_offset(2))))
