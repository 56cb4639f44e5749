/* Starts every variant. */
#ifdef cl_khr_global_int32_base_atomics
#pragma OPENCL EXTENSION cl_khr_global_int32_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_global_int32_extended_atomics : enable
#pragma OPENCL EXTENSION cl_khr_local_int32_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_local_int32_extended_atomics : enable
#endif
#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif
#ifdef cl_khr_int64_extended_atomics
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#endif
#ifdef cl_khr_3d_image_writes
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
#endif
#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

/* For memory that is accessed as several types, or off its natural alignment. */
#define CLROOF_LOOSE_TYPES(T)                                                                     \
    typedef T __attribute__((may_alias)) clroof_any_##T;                                          \
    typedef T __attribute__((may_alias, aligned(1))) clroof_unaligned_##T;

CLROOF_LOOSE_TYPES(ushort)
CLROOF_LOOSE_TYPES(uint)
CLROOF_LOOSE_TYPES(ulong)
CLROOF_LOOSE_TYPES(float)
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
CLROOF_LOOSE_TYPES(half)
#endif
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
CLROOF_LOOSE_TYPES(double)
#endif

#ifdef __clang__
#define clroof_stream(place, value) __builtin_nontemporal_store(value, &place)
#else
#define clroof_stream(place, value) place = value
#endif

#define clroof_local_size() (get_local_size(0) * get_local_size(1) * get_local_size(2))
#define clroof_local_id()                                                                         \
    (get_local_id(0) + get_local_size(0) * (get_local_id(1) + get_local_size(1) * get_local_id(2)))
#define clroof_group_id()                                                                         \
    (get_group_id(0) + get_num_groups(0) * (get_group_id(1) + get_num_groups(1) * get_group_id(2)))
