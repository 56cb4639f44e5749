/* Support for src/rewrite/worker/variants/true_ids.h. */

ulong clroof_along(ulong4 sizes, uint dimension)
{
    return dimension == 0 ? sizes.x : dimension == 1 ? sizes.y : dimension == 2 ? sizes.z : sizes.w;
}
