/* A computation too light to hide its own transfers: six operations for eight bytes. */
kernel void cubic(global const float *restrict in, global float *restrict out, uint n)
{
    uint i = get_global_id(0);
    if (i < n) {
        float x = in[i];
        out[i] = ((4 * x + 3) * x + 2) * x + 1;
    }
}
