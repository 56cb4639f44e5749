/* Kernels whose output, work and limiter are plain from their text, on any device. None is a probe
 * of the roof, so they are a second opinion on it. */

#ifndef LANES
#define LANES float /* a CPU is given its own vectors */
#endif

/* Eight independent chains of multiply-adds, between one load and one store. */
kernel void arithmetic(global const LANES *in, global LANES *out, float times, float plus,
                       int steps)
{
    LANES x = in[get_global_id(0)];
    LANES a = x + 1, b = x + 2, c = x + 3, d = x + 4, e = x + 5, f = x + 6, g = x + 7, h = x + 8;
#pragma unroll 8
    for (int step = 0; step < steps; step++) {
        a = a * times + plus;
        b = b * times + plus;
        c = c * times + plus;
        d = d * times + plus;
        e = e * times + plus;
        f = f * times + plus;
        g = g * times + plus;
        h = h * times + plus;
    }
    out[get_global_id(0)] = a + b + c + d + e + f + g + h;
}

/* One addition for twelve bytes, in more memory than any cache holds. */
kernel void stream(global const float4 *a, global const float4 *b, global float4 *out)
{
    size_t i = get_global_id(0);
    out[i] = a[i] + b[i];
}

/* A single work-item, each of whose loads waits for the last. */
kernel void chase(global const uint *next, global uint *out, int steps)
{
    uint at = get_global_id(0);
    for (int step = 0; step < steps; step++)
        at = next[at];
    out[get_global_id(0)] = at;
}

/* Next to nothing. */
kernel void tiny(global uint *out)
{
    out[get_global_id(0)] = 3 * get_global_id(0) + 1;
}

/* Remainders by an argument, and then by the same number as a constant. */
static uint powered(uint x, uint modulus)
{
    x %= modulus;
#pragma unroll
    for (int step = 0; step < 16; step++)
        x = 3 * x % modulus;
    return x;
}

kernel void before(global uint *out, uint modulus)
{
    out[get_global_id(0)] = powered(get_global_id(0), modulus);
}

kernel void after(global uint *out, uint modulus)
{
    out[get_global_id(0)] = powered(get_global_id(0), 1000003);
}
