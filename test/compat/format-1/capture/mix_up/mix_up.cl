#include "outer.h"
kernel void mix_up(global float *out, global const float *part, global const float *again,
                   global const float *hidden, global const float *shared, global float *nothing,
                   read_only image2d_t picture, sampler_t sampler, local float *scratch,
                   float gain, ulong wide, int2 pair)
{
    size_t i = get_global_id(0) - get_global_offset(0);
    scratch[i] = part[i] + again[i] + hidden[i] + shared[i] + (nothing ? 1000 : 0);
    out[i] = scratch[i] * gain + read_imagef(picture, sampler, (int2)(i, 1)).y + (wide & 1)
             + pair.y + BIAS;
}
