/* For a kernel's body that stands in a function of its own; see src/rewrite/worker/emit/apart.h.
 * Each row of `clroof_ids` ends with the answer for a dimension that does not exist. */
#undef get_global_id
#undef get_group_id
#undef get_global_size
#undef get_num_groups
#define clroof_known(row, d) clroof_ids[row][(d) < 3 ? (d) : 3]
#define get_global_id(d) clroof_known(0, d)
#define get_local_id(d) clroof_known(1, d)
#define get_group_id(d) clroof_known(2, d)
#define get_global_size(d) clroof_known(3, d)
#define get_local_size(d) clroof_known(4, d)
#define get_num_groups(d) clroof_known(5, d)
#define get_global_offset(d) clroof_known(6, d)
