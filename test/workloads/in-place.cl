/* Healthy: updates one array where it lies. */
kernel void in_place(global float *x, float s)
{
    size_t i = get_global_id(0);
    x[i] = x[i] * s + 1;
}
