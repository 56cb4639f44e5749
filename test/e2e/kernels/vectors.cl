/* Vectors of every kind, vload and vstore, half storage and math with out-pointers. */
kernel void vectors(global const float *in, global const uchar4 *bytes, global float *out,
                    global int8 *wide, global half *halves, global float3 *three, float4 scale)
{
    size_t i = get_global_id(0);
    float4 a = vload4(i, in + 1) * scale, whole;
    float3 b = vload3(i, in).zyx;
    int4 mask = a > 0.5f;
    a = select(a, a.wzyx + fract(a * 3.0f, &whole), mask) + whole;
    a = a < b.xyzx ? -a : fmax(a, 0.25f);
    uchar4 c = add_sat(bytes[i], (uchar4)(100)) * (uchar4)(3);
    short4 s = convert_short4(as_char4(c)) >> (short4)(1, 2, 3, 4);
    wide[i] = (int8)(convert_int4(s) / 3, convert_int4_sat_rte(a * 100.0f) % 7) - any(mask);
    vstore_half2(a.lo, i, halves);
    three[i] = cross(b, a.xyz) + vload_half(2 * i, halves);
    a[i & 3] = dot(a, scale);
    vstore4(a + a[c.x & 3], i, out + 3);
}
