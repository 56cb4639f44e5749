/* Goes before a source that has vendors' attributes, which clang drops when it compiles for SPIR.
 * As annotations their text survives, with its macros expanded, for the variants to repeat. */
#define clroof_keep(name, ...) annotate("clroof " #name "(" #__VA_ARGS__ ")")

#define amdgpu_flat_work_group_size(...) clroof_keep(amdgpu_flat_work_group_size, __VA_ARGS__)
#define amdgpu_num_sgpr(...) clroof_keep(amdgpu_num_sgpr, __VA_ARGS__)
#define amdgpu_num_vgpr(...) clroof_keep(amdgpu_num_vgpr, __VA_ARGS__)
#define amdgpu_waves_per_eu(...) clroof_keep(amdgpu_waves_per_eu, __VA_ARGS__)
#define arm_thread_limit_hint(...) clroof_keep(arm_thread_limit_hint, __VA_ARGS__)
#define intel_reqd_workgroup_walk_order(...)                                                      \
    clroof_keep(intel_reqd_workgroup_walk_order, __VA_ARGS__)
#define qcom_reqd_sub_group_size(...) clroof_keep(qcom_reqd_sub_group_size, __VA_ARGS__)
