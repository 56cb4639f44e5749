/* A private array is indexed by a run-time value.
 *
 * Registers cannot be indexed, so such an array mostly goes to memory, with
 * a load or store for every use. A loop's counter is such a value too, unless
 * the loop has constant bounds and can be unrolled.
 *
 * For a small array, visit every element in an unrolled loop and select.
 * Move a large one to local memory. */

kernel void before(global const uint *in, global uint4 *out, int n)
{
    size_t i = get_global_id(0);
    uint count[4] = { 0 };
    for (int k = 0; k < n; k++)
        count[in[k * get_global_size(0) + i] % 4]++;
    out[i] = (uint4)(count[0], count[1], count[2], count[3]);
}

kernel void after(global const uint *in, global uint4 *out, int n)
{
    size_t i = get_global_id(0);
    uint count[4] = { 0 };
    for (int k = 0; k < n; k++) {
        uint bin = in[k * get_global_size(0) + i] % 4;
#pragma unroll
        for (uint j = 0; j < 4; j++)
            count[j] += bin == j;
    }
    out[i] = (uint4)(count[0], count[1], count[2], count[3]);
}
