/* Modelled gains, the order of findings, and what to do next. */
#include <string.h>

#include "model/next.h"
#include "model/prospect.h"
#include "unit.h"

static struct finding warning(const char *rule, double speedup, double modelled_speedup)
{
    return (struct finding){ rule,
                             SEVERITY_WARNING,
                             .speedup = speedup,
                             .modelled_speedup = modelled_speedup,
                             .message = "bad",
                             .help = "mend" };
}

START_TEST(a_gain_ends_at_the_next_unit)
{
    struct unit each[] = { { LIMITER_L2, .least_s = 100 }, { LIMITER_DRAM, .least_s = 50 } };
    unit_list units = { each, COUNT(each) };
    struct relief l2 = { .of[LIMITER_L2] = 0.9 }, idle = { .of[LIMITER_COMPUTE] = 0.9 };
    ck_assert_double_eq_tol(speedup_by_units(&l2, &units, LIMITER_L2, 100), 2, 0.05);
    ck_assert_double_eq(speedup_by_units(&idle, &units, LIMITER_L2, 100), 1);
    ck_assert(isnan(speedup_by_units(&l2, &units, LIMITER_L2, 1000)));
    ck_assert(isnan(speedup_by_units(&(struct relief){ 0 }, &units, LIMITER_L2, 100)));
}
END_TEST

START_TEST(a_cause_comes_before_its_symptom)
{
    struct fix unrolled = { .summary = "unrolled" };
    struct finding each[] = { warning("symptom", 6.6, NAN), warning("small", 1.1, NAN),
                              warning("modelled", NAN, 2), warning("cause", 6.4, NAN) };
    each[0].symptom = true;
    each[0].fix = each[3].fix = &unrolled;
    findings_rank(&(finding_list){ each, COUNT(each) });
    const char *order[] = { "cause", "modelled", "small", "symptom" };
    for (size_t i = 0; i < COUNT(each); i++)
        ck_assert_str_eq(each[i].rule, order[i]);
    ck_assert_int_eq(each[3].severity, SEVERITY_NOTE);
}
END_TEST

START_TEST(a_cure_with_a_price_must_gain_more)
{
    struct finding each[] = { warning("dear", 1.2, NAN), warning("free", 1.1, NAN) };
    each[0].least_gain = 1.25;
    findings_rank(&(finding_list){ each, COUNT(each) });
    ck_assert_str_eq(each[1].rule, "dear");
    ck_assert_int_eq(each[1].severity, SEVERITY_NOTE);
}
END_TEST

static const struct {
    double seconds, dram_bytes, speedup, modelled_speedup;
    enum next_kind kind;
    const char *words;
} kernels[] = {
    { 1.1, 100, NAN, NAN, NEXT_DONE, "91% of the ceiling" },
    { 1.1, 100, 1.08, NAN, NEXT_MEND, "bad; mend" },
    { 3, 100, NAN, NAN, NEXT_MEND, "bad; mend" },
    { 3, 100, NAN, 1.01, NEXT_LOOK, "each byte moves about once" },
    { 3, 290, NAN, 1.01, NEXT_LOOK, "blocks that fit a cache" },
};

START_TEST(the_next_step_fits_the_kernel)
{
    struct arena arena = { 0 };
    struct kernel_result *kernel = kernel_new(&arena, "k");
    struct roofline_level home = { LEVEL_DRAM, .bytes = 100, .peak = 100 };
    struct unit_line line = { { "k.cl", 7 }, 1 };
    kernel->time.median_s = kernels[_i].seconds;
    kernel->verdict.limiter = LIMITER_DRAM;
    kernel->roofline = &(struct roofline_point){ .mix_peak = 1, .levels = { &home, 1 } };
    kernel->traffic = &(struct cache_traffic){ .dram_read_bytes = kernels[_i].dram_bytes };
    LIST_ADD(&arena, &kernel->units, { LIMITER_DRAM, .lines = { &line, 1 } });
    LIST_ADD(&arena, &kernel->findings,
             warning("rule", kernels[_i].speedup, kernels[_i].modelled_speedup));
    const struct next_step *step = next_step_of(kernel, &arena);
    ck_assert_int_eq(step->kind, kernels[_i].kind);
    ck_assert_msg(strstr(step->text, kernels[_i].words), "%s", step->text);
    ck_assert_int_eq(step->lines.count, step->kind == NEXT_LOOK);
    arena_free(&arena);
}
END_TEST

static const struct {
    enum bound bound;
    enum limiter limiter;
    const char *words;
} verdicts[] = {
    { BOUND_MEMORY, LIMITER_L2, "traffic to L3 takes the time" },
    { BOUND_COMPUTE, LIMITER_COMPUTE, "arithmetic takes the time" },
    { BOUND_MEMORY, LIMITER_UNKNOWN, "global memory takes the time" },
    { BOUND_UNKNOWN, LIMITER_UNKNOWN, "the limit is not known" },
};

START_TEST(the_next_step_agrees_with_the_verdict)
{
    struct arena arena = { 0 };
    struct kernel_result *kernel = kernel_new(&arena, "k");
    kernel->time.median_s = 1;
    kernel->verdict.bound = verdicts[_i].bound;
    kernel->verdict.limiter = verdicts[_i].limiter;
    LIST_ADD(&arena, &kernel->units, { LIMITER_L2, "L3", .share = 0.1 });
    const char *text = next_step_of(kernel, &arena)->text;
    ck_assert_msg(g_str_has_prefix(text, verdicts[_i].words), "%s", text);
    arena_free(&arena);
}
END_TEST

static void add_kernel(kernel_list *all, double total_s, struct finding finding,
                       struct arena *arena)
{
    struct kernel_result *kernel = LIST_ADD(arena, all, *kernel_new(arena, "k"));
    kernel->profile = RECORD_NEW(arena, kernel_profile);
    kernel->profile->total_s = total_s;
    LIST_ADD(arena, &kernel->findings, finding);
    kernel->next_step = next_step_of(kernel, arena);
}

START_TEST(first_steps_go_by_the_time_saved)
{
    struct arena arena = { 0 };
    kernel_list all = { 0 };
    struct finding accepted = warning("accepted", 9, NAN), wrong = warning("wrong", NAN, NAN);
    accepted.accepted = "meant";
    wrong.severity = SEVERITY_ERROR;
    add_kernel(&all, 50, warning("unknown", NAN, NAN), &arena);
    add_kernel(&all, 20, warning("large", 1.25, NAN), &arena);
    add_kernel(&all, 10, accepted, &arena);
    add_kernel(&all, 2, warning("small", NAN, 10), &arena);
    add_kernel(&all, 1, wrong, &arena);
    struct finding host = warning("host", 100.0 / 97, NAN);
    first_step_list steps = first_steps_of(
        &(struct application){ .wall_s = 100, .findings = { &host, 1 } }, &all, &arena);
    const char *order[] = { "wrong", "large", "host", "small", "unknown" };
    ck_assert_int_eq(steps.count, COUNT(order));
    for (size_t i = 0; i < COUNT(order); i++)
        ck_assert_str_eq(steps.items[i].rule, order[i]);
    ck_assert_double_eq_tol(steps.items[1].saved_s, 4, 1e-9);
    ck_assert_int_eq(steps.items[3].basis, SAVING_MODELLED);
    arena_free(&arena);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_gain_ends_at_the_next_unit);
    tcase_add_test(tests, a_cause_comes_before_its_symptom);
    tcase_add_test(tests, a_cure_with_a_price_must_gain_more);
    tcase_add_loop_test(tests, the_next_step_fits_the_kernel, 0, COUNT(kernels));
    tcase_add_loop_test(tests, the_next_step_agrees_with_the_verdict, 0, COUNT(verdicts));
    tcase_add_test(tests, first_steps_go_by_the_time_saved);
}
