/* Smooths a row through a tile. The last group has work-items past the end. */
kernel void smooth(global const float *in, global float *out, int n)
{
    local float t[128];
    int i = get_global_id(0), me = get_local_id(0);
    t[me] = i < n ? in[i] : 0.0f;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < n)
        out[i] = 0.5f * (t[me] + t[max(me - 1, 0)]);
}
