/* Reads a matrix and a tile by columns, so that an analysis has findings to save. MODE makes the
 * rows of a sweep fail: 1 does not build, and 2 gives the wrong output. */
#include "side.h"

#if MODE == 1
#error this one does not build
#endif

kernel void columns(global const float *in, global float *out, int n)
{
    local float tile[SIDE][SIDE];
    int me = get_local_id(0), row = get_global_id(0);
    for (int k = 0; k < n; k++)
        tile[k % SIDE][me] = in[row * n + k];
    barrier(CLK_LOCAL_MEM_FENCE);
    float sum = MODE == 2;
    for (int k = 0; k < SIDE; k++)
        sum += 0.3 * tile[me][k];
    out[row] = sum;
}
