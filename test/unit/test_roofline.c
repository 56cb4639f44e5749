/* A kernel's place under a made-up roof. */
#include <math.h>

#include "model/roofline.h"
#include "unit.h"

static struct roofline_point *place(struct arena *arena, struct load load, bool projected)
{
    struct roof roof = BLANK(roof);
    roof.projected = projected;
    roof.flops.fp32 = 1000;
    roof.flops.fp64 = 10;
    roof.int_ops.int32 = 500;
    roof.bandwidth.dram = 100;
    LIST_ADD(arena, &roof.caches, { .bytes = 50, .bandwidth = 400 });
    return roofline_place(&load, &roof, arena);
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
    struct arena arena = { 0 };
    struct roofline_point *roofline = place(&arena, levels[_i].load, false);
    ck_assert_str_eq(WORD(memory_level, roofline_home(roofline).name), levels[_i].level);
    ck_assert_double_eq_tol(roofline_home(roofline).share, levels[_i].share, 1e-9);
    arena_free(&arena);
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
    struct arena arena = { 0 };
    struct roofline_point *roofline =
        place(&arena, (struct load){ &kinds[_i].work, NAN, 1000, 1000, 20 }, false);
    ck_assert_str_eq(WORD(arithmetic, roofline->kind), kinds[_i].kind);
    arena_free(&arena);
}
END_TEST

START_TEST(the_users_figures_stand_in_for_counts)
{
    struct arena arena = { 0 };
    struct roofline_point *roofline =
        place(&arena, (struct load){ NULL, 50000, 1000, 1000, 100 }, false);
    ck_assert_double_eq(roofline->intensity, 50);
    ck_assert_double_eq(roofline->share, 0.5);
    roofline = place(&arena, (struct load){ NULL, NAN, NAN, 1000, 100 }, false);
    ck_assert(isnan(roofline->share) && roofline->kind == ARITHMETIC_UNKNOWN);
    arena_free(&arena);
}
END_TEST

START_TEST(a_projection_claims_no_share)
{
    struct arena arena = { 0 };
    struct roofline_point *roofline =
        place(&arena, (struct load){ &fused, NAN, 1000, 1000, 20 }, true);
    ck_assert_double_eq(roofline->least_s, 10);
    ck_assert(isnan(roofline->share));
    arena_free(&arena);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_level_is_the_one_that_holds_the_footprint, 0, COUNT(levels));
    tcase_add_loop_test(tests, the_ceiling_is_that_of_the_dearest_type, 0, COUNT(kinds));
    tcase_add_test(tests, the_users_figures_stand_in_for_counts);
    tcase_add_test(tests, a_projection_claims_no_share);
}
