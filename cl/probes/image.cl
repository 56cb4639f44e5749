/* Reads of a 32 x 32 image of 16-byte pixels, small enough to stay in the texture cache. */
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;

kernel void pixels(global uint4 *out, read_only image2d_t image, uint turns, uint step)
{
    uint item = get_local_id(0);
    uint4 sum = 0;
    for (uint turn = 0; turn < turns; turn++) {
        int x = item % 32, y = (item / 32 + turn * step) % 8;
        sum += read_imageui(image, nearest, (int2)(x, y)) +
               read_imageui(image, nearest, (int2)(x, y + 8)) +
               read_imageui(image, nearest, (int2)(x, y + 16)) +
               read_imageui(image, nearest, (int2)(x, y + 24));
    }
    out[get_global_id(0) % 4096] = sum;
}
