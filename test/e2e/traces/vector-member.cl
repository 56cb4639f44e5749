kernel void one(global const float4 *a, global float4 *o)
{
    int i = get_global_id(0);
    o[i].x = a[i].y * 2.0f;
}

/* The components that are loaded lie in one half; those that are stored do not. */
kernel void some(global const float8 *a, global float4 *o)
{
    int i = get_global_id(0);
    o[i].xw = a[i].s75 * 2.0f;
}

/* Named one by one, yet moved together. */
kernel void every(global const float4 *restrict a, global float4 *restrict o)
{
    int i = get_global_id(0);
    o[i].x = a[i].w;
    o[i].y = a[i].z;
    o[i].z = a[i].y;
    o[i].w = a[i].x;
}
