/* Every kind of argument, and the sizes of a launch. */
#include <math.h>

#include "launch/layout.h"
#include "launches.h"

struct body {
    char id, padding[7];
    float xy[2];
    double mass;
};

START_TEST(scalars_and_vectors)
{
    SUCCEEDS(
        plan_args("value int n, value float x, value ulong big, value short3 v, value float2 w",
                  WORDS("n=1e3", "x=1 / 4.0 + n", "big=18446744073709551615", "v=1,-2,n", "w=2")));
    PASSES(0, int32_t, 1000);
    PASSES(1, float, 1000.25F);
    PASSES(2, uint64_t, UINT64_MAX);
    PASSES(3, int16_t, 1, -2, 1000, 0);
    PASSES(4, float, 2, 2);
    ck_assert_uint_eq(the.plan.args[3].bytes, 8);
    SUCCEEDS(plan_args("value float x, value float y", WORDS("x=2", "y=1/x")));
    PASSES(1, float, 0.5F);
    SUCCEEDS(
        plan_args("value real x, value real y", WORDS("x=type=double,fill=0.5", "y=hex:01fF")));
    PASSES(0, double, 0.5);
    PASSES(1, uint8_t, 1, 255);
}
END_TEST

static const char *const *const bodies[] = {
    WORDS("b=7,1,2,0.5"),
    WORDS("b=[7, [[1, 2], 0.5]]"),
    WORDS("b={'id': 7, 'at': {'mass': 0.5, 'xy': {'x': 1, 'y': 2}}}"),
    WORDS("b=id=7,at.xy=1,2,at.mass=0.5"),
    WORDS("b=0", "b.id=7", "b.at=1,2,0.5"),
    WORDS("arg0=hex:07000000000000000000803f00000040000000000000e03f"),
};

START_TEST(structs_in_every_spelling)
{
    SUCCEEDS(plan_args("value body b", bodies[_i]));
    PASSES(0, struct body, { .id = 7, .xy = { 1, 2 }, .mass = 0.5 });
}
END_TEST

START_TEST(halves_survive_and_round_to_even)
{
    uint16_t again;
    for (uint16_t bits = 0; bits <= 0x7c00; bits++) {
        double value = scalar_read(SCALAR_HALF, &bits);
        double next = scalar_read(SCALAR_HALF, &(uint16_t){ bits + 1 });
        bool exact = scalar_store(SCALAR_HALF, number_real(-value), &again, &the.error) &&
                     again == (bits | 0x8000);
        if (bits < 0x7bff)
            exact &=
                scalar_store(SCALAR_HALF, number_real((value + next) / 2), &again, &the.error) &&
                again == bits + bits % 2;
        if (!exact)
            ck_abort_msg("half %#x", bits);
    }
    ck_assert_double_eq(scalar_read(SCALAR_HALF, &(uint16_t){ 0x3e00 }), 1.5);
}
END_TEST

START_TEST(buffers_are_sized_and_filled)
{
    SUCCEEDS(
        plan_args("global float a, global void b, constant int2 c, local float4 d, value int n,"
                  "global float e, global float3 f, global uchar g",
                  WORDS("a=n*2", "a.fill=i / 2.0", "b=short[n]", "b.ramp=5:-2", "c=1,2,3,n", "d=16",
                        "n=4", "f=fill=i,-1,n", "g=count=1k,fill=i*100")));
    static const uint64_t bytes[] = { 32, 8, 16, 256, 4, 0, 0, 1024 };
    for (size_t i = 0; i < COUNT(bytes); i++) {
        ck_assert_uint_eq(the.plan.args[i].bytes, bytes[i]);
        ck_assert(the.plan.args[i].sized == (bytes[i] > 0));
        ck_assert(the.plan.args[i].random == (i == 5));
    }
    HOLDS(0, float, 0, 0.5F, 1);
    HOLDS(1, int16_t, 5, 3, 1, -1);
    HOLDS(2, int32_t, 1, 2, 3, 4, 0);
    HOLDS(6, float, 0, -1, 4, 0, 1, -1, 4, 0);
    HOLDS(7, uint8_t, 0, 100, 200, 44);
}
END_TEST

START_TEST(a_key_displaces_only_its_rivals)
{
    SUCCEEDS(plan_args("global int a, global int b, global int c",
                       WORDS("a=count=2,range=5:9", "a.fill=i", "a.bytes=12",
                             "b=count=2,values=1,2", "b.range=7:8", "c=same_as=a", "c.fill=3")));
    ck_assert(the.plan.args[0].bytes == 12 && the.plan.args[1].bytes == 8);
    ck_assert(the.plan.args[2].same_as == -1);
    HOLDS(0, int32_t, 0, 1, 2);
    HOLDS(1, int32_t, 7, 7);
}
END_TEST

START_TEST(struct_buffers_are_filled_by_member)
{
    SUCCEEDS(plan_args("global body a, global body b",
                       WORDS("a={'fill': {'id': 'i', 'at': 3}}", "b={'fill': {'at.mass': 2}}")));
    HOLDS(0, struct body, { .xy = { 3, 3 }, .mass = 3 }, { .id = 1, .xy = { 3, 3 }, .mass = 3 });
    const struct body *b = filled(1, sizeof *b);
    ck_assert(b->mass == 2 && b->xy[0] != b->xy[1] && b->xy[0] < 1 && the.plan.args[1].random);
}
END_TEST

static const struct {
    const char *param, *arg;
    double low, high;
} ranges[] = {
    { "global float a", "a=random", 0, 1 },       { "global half a", "a=random", 0, 1 },
    { "global double a", "a=range=-2:6", -2, 6 }, { "global int a", "a=random", 0, 256 },
    { "global char a", "a=random", 0, 128 },      { "global long a", "a=range=-5:1e12", -5, 1e12 },
    { "global uchar a", "a=range=3:5", 3, 5 },    { "global half a", "a=range=2:4", 2, 4 },
};

START_TEST(random_data_fills_its_range)
{
    enum { SAMPLES = 20000 };
    SUCCEEDS(plan_args(ranges[_i].param, WORDS(ranges[_i].arg)));
    enum scalar scalar = the.plan.args[0].layout.fields[0].scalar;
    const char *data = filled(0, SAMPLES * scalar_size(scalar));
    double least = INFINITY, most = -INFINITY, sum = 0, low = ranges[_i].low,
           high = ranges[_i].high;
    for (size_t i = 0; i < SAMPLES; i++) {
        double value = scalar_read(scalar, data + i * scalar_size(scalar));
        least = fmin(least, value);
        most = fmax(most, value);
        sum += value;
    }
    double top = scalar_is_float(scalar) ? high : high - 1, slack = (high - low) / 100;
    ck_assert(least >= low && least < low + slack && most < high && most > top - slack);
    ck_assert_double_eq_tol(sum / SAMPLES, (low + top) / 2, slack);
}
END_TEST

START_TEST(contents_depend_on_name_and_offset_alone)
{
    char first[9000], piece[700];
    SUCCEEDS(plan_args("global body a, global body b", NULL));
    memcpy(first, filled(0, sizeof first), sizeof first);
    ck_assert_mem_ne(first, filled(1, sizeof first), sizeof first);
    SUCCEEDS(plan_args("global int other, global body a", WORDS("a=1M")));
    for (size_t offset = 0; offset < 8000; offset += 611) {
        SUCCEEDS(plan_fill(&the.plan.args[1], offset, piece, offset % sizeof piece, &the.error));
        ck_assert_mem_eq(piece, first + offset, offset % sizeof piece);
    }
}
END_TEST

START_TEST(the_first_user_owns_a_shared_buffer)
{
    SUCCEEDS(plan_args("global int a, global int b, global int c, global int d",
                       WORDS("a=same_as=c", "b=null", "c=4,5", "d=same_as=a")));
    const struct plan_arg *args = the.plan.args;
    ck_assert(args[0].same_as == -1 && args[2].same_as == 0 && args[3].same_as == 0);
    ck_assert(args[1].null && args[0].bytes == 8 && text_equal(args[0].param->name, "a"));
    HOLDS(0, int32_t, 4, 5);
}
END_TEST

START_TEST(images_and_samplers)
{
    SUCCEEDS(
        plan_args("image image2d_t a, image image3d_t b, sampler sampler_t s, sampler sampler_t t",
                  WORDS("b=4x2x3", "b.order=CL_RG", "b.channel=unorm_int16", "b.fill=i",
                        "t=CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT", "t.filter=linear")));
    const struct plan_arg *args = the.plan.args;
    ck_assert(args[0].image.width == 8 && args[0].image.height == 4 && args[0].image.depth == 1);
    ck_assert_uint_eq(args[0].bytes, 8 * 4 * 16);
    ck_assert_str_eq(args[1].image.order, "rg");
    ck_assert_uint_eq(args[1].bytes, 4 * 2 * 3 * 4);
    HOLDS(1, uint16_t, 0, 0, 1, 1);
    ck_assert(!args[2].sampler.linear && text_equal(args[2].sampler.addressing, "clamp_to_edge"));
    ck_assert(args[3].sampler.linear && args[3].sampler.normalized);
    ck_assert_str_eq(args[3].sampler.addressing, "repeat");
}
END_TEST

static const char *const refusals[][3] = {
    { "global float a, value int n", "a=4",
      "--arg n=VALUE\n    kernel void k(global float *a, int n)" },
    { "value int width", "widht=4", "did you mean `width`?\n    kernel void k(int width)" },
    { "value int n", "arg1=4", "no argument `arg1`" },
    { "value int n", "n", "NAME=VALUE" },
    { "value int n", "n=1.5", "1.5 does not fit the type int" },
    { "value int n", "n=3e9", "does not fit" },
    { "value uint n", "n=-1", "does not fit" },
    { "value float x", "x=1e39", "does not fit" },
    { "value float x", "x=1,5", "takes 1 value, not 2" },
    { "value int n", "n=n+1", "defined by itself" },
    { "value int n", "n=hex:01", "not the size" },
    { "value int n", "n=type=int", "needs `fill`" },
    { "value real x", "x=1", "layout of a `real` is not known" },
    { "value body b", "b=id=1", "member `at.xy` has no value" },
    { "value body b", "b=at.mas=1", "did you mean `at.mass`" },
    { "global float a", "a=cuont=4", "did you mean `count`" },
    { "global float a", "a=flaot[4]", "did you mean `float`" },
    { "global float a", "a=0", "from 1" },
    { "global float a", "a=2^20", "not a power" },
    { "global float16 a", "a=1<<47", "limit" },
    { "global float a", "a=count=3,values=1,2", "make 8 bytes, but its size is 12" },
    { "global float a", "a=fill=0,values=1", "only one" },
    { "global float a", "a=fill=0,range=0:1", "not random" },
    { "global uchar a", "a=range=0:300", "does not fit" },
    { "global real a", "a=16", "size of a `real` is not known" },
    { "global float a", "a=same_as=a", "ring" },
    { "global float a", "a=missing.npy", "cannot read missing.npy" },
    { "local float a", "a=fill=1", "unknown key `fill`" },
    { "image image2d_t a", "a=2x2x2", "has no depth" },
    { "image image2d_t a", "a.channel=unorm_int", "did you mean" },
    { "sampler sampler_t s", "s=repeat", "needs `normalized`" },
};

START_TEST(mistakes_name_their_cause)
{
    REFUSED(plan_args(refusals[_i][0], WORDS(refusals[_i][1])), refusals[_i][2]);
    ck_assert_int_eq(the.error.status, CLROOF_INPUT);
}
END_TEST

static bool plan_sizes(const char *global, const char *local, const char *options)
{
    return open_launch("k.cl", WORDS("global", global, "local", local, "options", options, "arg",
                                     "nx=1024", "param", "P=512,4")) &&
           plan_for("value int nx");
}

START_TEST(sizes_in_every_spelling)
{
    static const char *const spellings[] = { "1024,512", "1024x512",     "1024 X 512",
                                             "1kx512",   "0x400x512",    "nx x P",
                                             "[nx, M]",  "nx,min(P,nx)", "1.024e3, 0x200",
                                             "1024×512" };
    for (size_t i = 0; i < COUNT(spellings); i++) {
        SUCCEEDS(plan_sizes(spellings[i], "auto", "-D M=(nx/2)"));
        ck_assert_uint_eq(the.plan.range.dimensions, 2);
        ck_assert(the.plan.range.global[0] == 1024 && the.plan.range.global[1] == 512);
        ck_assert_uint_eq(the.plan.range.local[0], 0);
    }
}
END_TEST

START_TEST(local_sizes_are_checked)
{
    REFUSED(plan_sizes("1000", "64", ""), "local size 64 does not divide the global size 1000");
    SUCCEEDS(plan_sizes("1000", "64", "-cl-std=CL2.0"));
    REFUSED(plan_sizes("64,64", "8", ""), "differ in dimensions");
    REFUSED(plan_sizes("1G,1G", "", ""), "limit");
    REFUSED(plan_sizes("1,000,000", "", ""), "a comma in 1,000");
    REFUSED(plan_sizes("ny", "", ""), "did you mean `nx`");
    for (int given = 0; given < 2; given++) {
        SUCCEEDS(plan_sizes("64,64", given ? "8,8" : "", ""));
        plan_free(&the.plan);
        memcpy(the.signature.required_local, (uint64_t[]){ 16, 4, 1 }, 3 * sizeof(uint64_t));
        bool ok = plan_make(&the.plan, the.launch, &the.signature, &the.error);
        if (given)
            REFUSED(ok, "8x8, but the kernel's reqd_work_group_size is 16x4x1");
        else
            ck_assert(ok && the.plan.range.local[0] == 16 && the.plan.range.local[1] == 4);
    }
}
END_TEST

START_TEST(figures_refuse_ambiguous_suffixes)
{
    SUCCEEDS(open_launch("k.cl", WORDS("global", "1", "flops", "2e9", "offset", "5")) &&
             plan_for(""));
    ck_assert(the.plan.flops == 2e9 && isnan(the.plan.bytes) && the.plan.range.offset[0] == 5);
    REFUSED(open_launch("k.cl", WORDS("global", "1", "flops", "2G")) && plan_for(""),
            "1000s or 1024s");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_scratch, leave_scratch);
    tcase_add_test(tests, scalars_and_vectors);
    tcase_add_loop_test(tests, structs_in_every_spelling, 0, COUNT(bodies));
    tcase_add_test(tests, halves_survive_and_round_to_even);
    tcase_add_test(tests, buffers_are_sized_and_filled);
    tcase_add_test(tests, a_key_displaces_only_its_rivals);
    tcase_add_test(tests, struct_buffers_are_filled_by_member);
    tcase_add_loop_test(tests, random_data_fills_its_range, 0, COUNT(ranges));
    tcase_add_test(tests, contents_depend_on_name_and_offset_alone);
    tcase_add_test(tests, the_first_user_owns_a_shared_buffer);
    tcase_add_test(tests, images_and_samplers);
    tcase_add_loop_test(tests, mistakes_name_their_cause, 0, COUNT(refusals));
    tcase_add_test(tests, sizes_in_every_spelling);
    tcase_add_test(tests, local_sizes_are_checked);
    tcase_add_test(tests, figures_refuse_ambiguous_suffixes);
}
