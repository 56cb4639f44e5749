typedef double acc;

/* The doubles are meant on the first two lines that store, and slip in on the last two. */
kernel void doubles(global const float *restrict a, global float *restrict o,
                    global int *restrict whole)
{
    int i = get_global_id(0), n = get_global_size(0);
    o[i] = (acc)a[i] * a[n + i] - (acc)a[2 * n + i] * a[3 * n + i];
    o[n + i] = (acc)a[4 * n + i] * 0.1;
    whole[i] = (int)(a[5 * n + i] * 255.1 + 0.5);
    whole[n + i] = convert_int_sat(a[6 * n + i] * 0.1);
}
