/* A kernel's place under a made-up roof. */
#include <math.h>

#include "model/roofline.h"
#include "unit.h"

static json_t *place(struct load load, bool projected)
{
    json_t *roof = json_pack("{s{sf sf} s{sf} s{sf} s[{sf sf}] sb}", "flops", "fp32", 1000.0,
                             "fp64", 10.0, "int_ops", "int32", 500.0, "bandwidth", "dram", 100.0,
                             "caches", "bytes", 50.0, "bandwidth", 400.0, "projected", projected);
    json_t *roofline = roofline_place(&load, roof);
    json_decref(roof);
    return roofline;
}

static const struct counts fused = { .operations[OP_FP32_FMA] = 100 };

static const struct {
    struct load load;
    const char *level;
    double share;
} levels[] = {
    { { &fused, NAN, 1000, 1000, 20 }, "dram", 0.5 },
    { { &fused, NAN, 400, 40, 4 }, "cache", 0.25 },
    { { &fused, NAN, 400, 40, 4, .cold = true }, "dram", 1 },
    { { &fused, NAN, 200, 80, 1 }, "cache", 0.5 }, /* too fast for DRAM, so partly cached */
};

START_TEST(the_level_is_the_one_that_holds_the_footprint)
{
    json_t *roofline = place(levels[_i].load, false);
    ck_assert_str_eq(get_string(roofline, "levels.0.name"), levels[_i].level);
    ck_assert_double_eq_tol(get_number(roofline, "levels.0.share"), levels[_i].share, 1e-9);
    json_decref(roofline);
}
END_TEST

static const struct {
    struct counts work;
    const char *kind;
} kinds[] = {
    { { .operations = { [OP_FP32] = 100, [OP_INT32] = 900 } }, "fp32" },
    { { .operations = { [OP_FP32] = 100, [OP_FP64] = 2 } }, "fp64" },
    { { .operations = { [OP_INT32] = 100 } }, "int32" },
};

START_TEST(the_ceiling_is_that_of_the_dearest_type)
{
    json_t *roofline = place((struct load){ &kinds[_i].work, NAN, 1000, 1000, 20 }, false);
    ck_assert_str_eq(get_string(roofline, "kind"), kinds[_i].kind);
    json_decref(roofline);
}
END_TEST

START_TEST(the_users_figures_stand_in_for_counts)
{
    json_t *roofline = place((struct load){ NULL, 50000, 1000, 1000, 100 }, false);
    ck_assert_double_eq(get_number(roofline, "intensity"), 50);
    ck_assert_double_eq(get_number(roofline, "share"), 0.5);
    json_decref(roofline);
    roofline = place((struct load){ NULL, NAN, NAN, 1000, 100 }, false);
    ck_assert(json_is_null(get(roofline, "share")) && json_is_null(get(roofline, "kind")));
    json_decref(roofline);
}
END_TEST

START_TEST(a_projection_claims_no_share)
{
    json_t *roofline = place((struct load){ &fused, NAN, 1000, 1000, 20 }, true);
    ck_assert_double_eq(get_number(roofline, "least_s"), 10);
    ck_assert(json_is_null(get(roofline, "share")));
    json_decref(roofline);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_level_is_the_one_that_holds_the_footprint, 0, COUNT(levels));
    tcase_add_loop_test(tests, the_ceiling_is_that_of_the_dearest_type, 0, COUNT(kinds));
    tcase_add_test(tests, the_users_figures_stand_in_for_counts);
    tcase_add_test(tests, a_projection_claims_no_share);
}
