/* The heat step through images: reads take the texture path, and the sampler minds the edges.
 * Pixels are 32-bit words. No image format holds a double, so one takes two pixels (WORDS = 2). */
#include "real.cl"

#ifndef WORDS
#define WORDS 1
#endif

constant sampler_t edge =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

static REAL cell(read_only image2d_t plate, int x, int y, int n)
{
#if WORDS == 1
    return as_float(read_imageui(plate, edge, (int2)(x, y)).x);
#else
    /* The sampler would clamp to half a cell. */
    x = 2 * clamp(x, 0, n - 1);
    return as_double((uint2)(read_imageui(plate, edge, (int2)(x, y)).x,
                             read_imageui(plate, edge, (int2)(x + 1, y)).x));
#endif
}

kernel void sampled(read_only image2d_t in, write_only image2d_t out, constant REAL *weights, int n)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= n || y >= n)
        return;
    REAL sum = 0;
#pragma unroll
    for (int i = 0; i < 9; i++)
        sum += weights[i] * cell(in, x + i % 3 - 1, y + i / 3 - 1, n);
#if WORDS == 1
    write_imageui(out, (int2)(x, y), (uint4)(as_uint(sum)));
#else
    write_imageui(out, (int2)(2 * x, y), (uint4)(as_uint2(sum).x));
    write_imageui(out, (int2)(2 * x + 1, y), (uint4)(as_uint2(sum).y));
#endif
}
