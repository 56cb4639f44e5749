/* Coalesced in any group that a GPU would choose. With GROUPED the kernel can tell its shape. */
kernel void scale(global const float *a, global float *o, int n)
{
#ifdef GROUPED
    int x = get_group_id(0) * get_local_size(0) + get_local_id(0), y = get_global_id(1);
#else
    int x = get_global_id(0), y = get_global_id(1);
#endif
    o[y * n + x] = a[y * n + x] * 2.0f;
}
