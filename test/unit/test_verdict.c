/* The verdict from made-up times, in which the kernel takes 100. */
#include <math.h>

#include "model/verdict.h"
#include "unit.h"

#define TIMES(memory, global, math, empty) .times = { 100, 100, memory, global, math, empty, empty }

static const struct {
    const char *bound;
    struct verdict_facts facts;
} cases[] = {
    { "memory", { TIMES(99, 99, 20, 10) } },
    { "compute", { TIMES(20, 20, 99, 10) } },
    { "balanced", { TIMES(90, 90, 85, 10) } },
    { "balanced", { TIMES(50, 50, 55, 1) } },
    { "local-memory", { TIMES(100, 40, 15, 10), .uses_local = true } },
    { "memory", { TIMES(100, 95, 15, 10), .uses_local = true } },

    /* An empty kernel that takes most of the time, without and with a ceiling nearby. */
    { "launch", { TIMES(100, 100, 80, 80), .global_share = 0.5 } },
    { "memory", { TIMES(100, 100, 80, 80), .global_share = 0.9 } },
    { "launch", { TIMES(100, 100, 20, 20), .launch_s = 90 } },
    { "launch", { TIMES(30, 30, 200, 10), .idle = true } },

    { "latency", { TIMES(30, 30, 25, 5) } },
    { "latency", { TIMES(100, 100, 1, 1), .chained_share = 1, .global_share = 0.01 } },
    { "memory", { TIMES(100, 100, 1, 1), .chained_share = 1, .global_share = 0.8 } },
    { "latency", { TIMES(10, 10, 100, 1), .underfilled = true, .compute_share = 0.01 } },

    /* Variants that had to keep the other side's work. */
    { "compute", { .times = { 100, 100, 100, 100, 100, 100, 5 } } },
    { "memory",
      { .times = { 100, 100, 100, 100, 100, 100, 5 }, .deciding_share = 1, .access_share = 0.3 } },
    { "unknown",
      { .times = { 100, 100, 100, 100, 100, 100, 5 }, .deciding_share = 1, .access_share = 0.05 } },

    /* Evidence that is missing, or at odds with itself. */
    { "unknown", { TIMES(60, 60, 500, 5) } },
    { "memory", { TIMES(100, 100, 500, 5), .global_share = 0.9 } },
    { "unknown", { .times = { 100, 300, 300, 300, 60, 5, 5 } } },
    { "unknown", { .times = { 100, 20, 19, 19, 2, 1, 1 } } },
    { "memory", { TIMES(100, 100, 200, 5) } },
    { "unknown", { TIMES(100, 100, 200, 5), .compute_share = 0.4 } },
    { "memory", { TIMES(150, 150, 10, 5) } },
    { "compute", { TIMES(10, 10, 150, 5) } },
    { "balanced", { TIMES(60, 60, 100, 5), .global_share = 0.9 } },
    { "unknown", { .times = { 100, NAN, NAN, NAN, NAN, NAN, NAN } } },
    { "compute", { .times = { 100, NAN, NAN, NAN, NAN, NAN, NAN }, .compute_share = 0.9 } },
    { "unknown", { .times = { NAN, NAN, NAN, NAN, NAN, NAN, NAN } } },
    { "launch", { .times = { 0, 0, 0, 0, 0, 0 } } },
};

START_TEST(names_the_bound)
{
    struct arena arena = { 0 };
    struct verdict verdict = verdict_of(&cases[_i].facts, &arena);
    ck_assert_str_eq(WORD(bound, verdict.bound), cases[_i].bound);
    ck_assert(g_str_has_suffix(verdict.reason, "."));
    arena_free(&arena);
}
END_TEST

START_TEST(the_gain_stops_at_the_next_bound)
{
    struct arena arena = { 0 };
    struct verdict_facts local = { TIMES(100, 40, 15, 10), .uses_local = true };
    ck_assert_double_eq_tol(verdict_of(&local, &arena).gain, 2.5, 1e-9);
    struct verdict_facts near_roof = { TIMES(100, 100, 1, 1), .least_s = 80 };
    ck_assert_double_eq_tol(verdict_of(&near_roof, &arena).gain, 1.25, 1e-9);
    arena_free(&arena);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, names_the_bound, 0, COUNT(cases));
    tcase_add_test(tests, the_gain_stops_at_the_next_bound);
}
