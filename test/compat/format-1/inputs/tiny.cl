/* Its output depends on whether the device has doubles, unless SAME is defined. */
kernel void tiny(global float *out)
{
    int i = get_global_id(0);
#if defined(cl_khr_fp64) && !defined(SAME)
    out[i] = (1e-12 + i) - i;
#else
    out[i] = (1e-12f + i) - i;
#endif
}
