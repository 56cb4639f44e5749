#include <math.h>

#include "base/error.h"
#include "device/roof/curves.h"
#include "unit.h"

/* Rates at `least` bytes and then twice to the octave. */
static size_t levels_of(double least, const double *rates, size_t count, double dram,
                        struct bandwidth_point *levels)
{
    struct bandwidth_point curve[MAX_POINTS];
    for (size_t i = 0; i < count; i++)
        curve[i] =
            (struct bandwidth_point){ ldexp(least, (int)i / 2) * (i % 2 ? 1.5 : 1), rates[i] };
    return curve_levels(curve, count, dram, false, levels);
}

static void assert_near(double size, double truth)
{
    ck_assert_double_ge(size, truth / 2);
    ck_assert_double_le(size, truth * 2);
}

/* An H200, whose driver reports a cache of 4 MiB. */
START_TEST(finds_a_gpus_two_levels)
{
    const double rates[] = { 32.0, 32.0, 32.0, 32.0, 32.0, 31.9, 32.0, 32.0, 32.0, 31.9,
                             30.6, 29.5, 26.5, 20.5, 18.3, 13.2, 12.1, 10.8, 10.2, 9.56,
                             9.42, 9.33, 9.15, 9.08, 9.12, 5.44, 4.58, 4.53, 4.55 };
    struct bandwidth_point levels[MAX_LEVELS];
    ck_assert_uint_eq(levels_of(8192, rates, COUNT(rates), 4.59, levels), 2);
    assert_near(levels[0].bytes, 256 << 10);
    assert_near(levels[1].bytes, 50 << 20);
    ck_assert_double_eq(levels[0].bandwidth, 32.0);
}
END_TEST

/* Two Zen 4 cores on a shared host: noisy, and L3 is nearly as quick as L2. */
START_TEST(finds_a_cpus_three_levels)
{
    const double rates[] = { 166, 208, 245, 289, 316, 202, 197, 192, 192, 182, 193,  193,  200,
                             182, 174, 168, 152, 167, 166, 151, 157, 116, 58,  30.3, 29.4, 29.1 };
    struct bandwidth_point levels[MAX_LEVELS];
    ck_assert_uint_eq(levels_of(16384, rates, COUNT(rates), 36, levels), 3);
    assert_near(levels[0].bytes, 64 << 10);
    assert_near(levels[1].bytes, 2 << 20);
    assert_near(levels[2].bytes, 32 << 20);
}
END_TEST

START_TEST(finds_no_level_in_a_flat_or_failed_curve)
{
    const double flat[] = { 10, 10.5, 9.8, 10.2, 10, 9.9 }, lost[] = { NAN, NAN, NAN, NAN };
    struct bandwidth_point levels[MAX_LEVELS];
    ck_assert_uint_eq(levels_of(8192, flat, COUNT(flat), 10, levels), 0);
    ck_assert_uint_eq(levels_of(8192, lost, COUNT(lost), 10, levels), 0);
    ck_assert_uint_eq(levels_of(8192, flat, 0, 10, levels), 0);
}
END_TEST

START_TEST(finds_where_a_fall_starts_and_ends)
{
    const struct bandwidth_point banks[] = { { 4, 31.9 },   { 8, 16.1 },  { 16, 8.07 },
                                             { 32, 4.02 },  { 64, 2.02 }, { 128, 0.99 },
                                             { 256, 0.99 }, { 512, 0.99 } };
    ck_assert_double_eq(curve_fall_start(banks, COUNT(banks)), 4);
    ck_assert_double_eq(curve_fall_end(banks, COUNT(banks)), 128);
    ck_assert_double_nan(curve_fall_end(banks, 6));

    const struct bandwidth_point sectors[] = { { 4, 8.0 },   { 8, 4.5 },   { 16, 2.3 },
                                               { 32, 1.13 }, { 64, 1.14 }, { 128, 0.64 },
                                               { 256, 0.67 } };
    ck_assert_double_eq(curve_fall_end(sectors, COUNT(sectors)), 32);
}
END_TEST

START_TEST(takes_no_dip_for_a_fall)
{
    const struct bandwidth_point dip[] = {
        { 4, 7.2 }, { 8, 5.5 }, { 16, 2.6 }, { 32, 2.7 }, { 64, 7.0 }
    };
    const struct bandwidth_point step[] = { { 4, 7.2 }, { 8, 3 }, { 16, 3 }, { 32, 3 }, { 64, 3 } };
    ck_assert_double_nan(curve_fall_end(dip, COUNT(dip)));
    ck_assert_double_nan(curve_fall_end(step, COUNT(step)));
}
END_TEST

/* From an H100, whose L1 holds 256 KiB; in TB/s. */
START_TEST(a_gpus_first_level_ends_where_its_rate_starts_to_sag)
{
    const struct bandwidth_point curve[] = {
        { 96, 32.1 },   { 128, 32.1 },  { 192, 31.9 },   { 256, 30.6 },
        { 384, 29.2 },  { 512, 24.5 },  { 768, 18.5 },   { 1024, 16.1 },
        { 1536, 11.1 }, { 2048, 10.1 }, { 3072, 9.09 },  { 4096, 8.62 },
        { 6144, 8.15 }, { 8192, 8.08 }, { 12288, 7.97 }, { 16384, 7.92 },
    };
    struct bandwidth_point levels[MAX_LEVELS];
    ck_assert_uint_eq(curve_levels(curve, COUNT(curve), 3.21, true, levels), 2);
    ck_assert_double_eq(levels[0].bytes, 256);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_gpus_first_level_ends_where_its_rate_starts_to_sag);
    tcase_add_test(tests, finds_a_gpus_two_levels);
    tcase_add_test(tests, finds_a_cpus_three_levels);
    tcase_add_test(tests, finds_no_level_in_a_flat_or_failed_curve);
    tcase_add_test(tests, finds_where_a_fall_starts_and_ends);
    tcase_add_test(tests, takes_no_dip_for_a_fall);
}
