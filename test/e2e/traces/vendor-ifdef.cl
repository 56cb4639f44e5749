/* With BEYOND, NVIDIA's branch is one that no other compiler takes. */
kernel void copy(global float *a, global float *c)
{
    int i = get_global_id(0);
#if defined __NV_CL_C_VERSION && defined BEYOND
    c[i] = __nv_only(a[i]);
#elif defined __NV_CL_C_VERSION
    c[i] = a[i];
#else
    c[i] = a[i * 32];
#endif
}
