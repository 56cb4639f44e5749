/* Images, with a sampler from the source and one from the launch. */
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

float4 tap(read_only image2d_t image, sampler_t sampler, int2 at)
{
    return read_imagef(image, sampler, at);
}

kernel void images(read_only image2d_t in, write_only image2d_t out, sampler_t given)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float4 sum = tap(in, nearest, at - 1) + tap(in, given, at + 1);
    write_imagef(out, at, sum / get_image_width(in));
}
