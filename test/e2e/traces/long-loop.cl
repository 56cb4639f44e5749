kernel void settle(global const float *a, global float *o, int n)
{
    int i = get_global_id(0);
    float sum = 0;
    for (int j = 0; j < n; j++)
        sum = sum * 0.5f + a[i];
    o[i] = sum;
}
