/* Consecutive accesses start in the middle of a sector.
 *
 * The request spills into one more sector than its size needs. Caches often
 * hide this for loads; partly written sectors cost more.
 *
 * Round headers and row lengths up to a multiple of the sector size. */

kernel void before(global const float *in, global float *out)
{
    const int header = 1;
    size_t i = get_global_id(0);
    out[header + i] = 2.0f * in[i];
}

kernel void after(global const float *in, global float *out)
{
    const int header = 32;
    size_t i = get_global_id(0);
    out[header + i] = 2.0f * in[i];
}
