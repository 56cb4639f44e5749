/* A computation too light to hide its own transfers: six operations for eight bytes. The buffers
 * are padded to whole work-groups. */
kernel void cubic(global const float *restrict in, global float *restrict out)
{
    float x = in[get_global_id(0)];
    out[get_global_id(0)] = ((4 * x + 3) * x + 2) * x + 1;
}
