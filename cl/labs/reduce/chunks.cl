/* The sum as a CPU likes it: no local memory and no barriers. Each work-item streams through a
 * chunk of its own, with two vectors of running sums. On a GPU, neighbours are a chunk apart. */
#include "real.cl"

#ifndef CHUNK
#define CHUNK 4096
#endif

kernel void chunks(global const REAL *restrict in, global REAL *restrict out, uint n)
{
    uint i = get_global_id(0) * CHUNK, end = min(i + CHUNK, n);
    if (i >= n)
        return;
    REAL8 even = 0, odd = 0;
    for (; i + 16 <= end; i += 16) {
        even += *(global const REAL8 *)(in + i);
        odd += *(global const REAL8 *)(in + i + 8);
    }
    REAL rest = 0;
    for (; i < end; i++)
        rest += in[i];
    REAL4 sum = (even.lo + even.hi) + (odd.lo + odd.hi);
    out[get_global_id(0)] = (sum.x + sum.y) + (sum.z + sum.w) + rest;
}
