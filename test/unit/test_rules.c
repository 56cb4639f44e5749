/* The rules that depend on times, the device or source text. test_access.py runs the others. */
#include <math.h>
#include <string.h>

#include "model/findings.h"
#include "unit.h"

static const struct architecture gpu = { .lanes = 32, .lockstep = true };

static const struct launch_facts healthy = { .model = &gpu,
                                             .groups = 65536,
                                             .group_items = 256,
                                             .compute_units = 132,
                                             .item_load_bytes = 4,
                                             .item_store_bytes = 4,
                                             .time_s = 100e-6,
                                             .empty_s = 40e-6,
                                             .launch_s = 2e-6 };

START_TEST(little_work_needs_dispatch_to_take_the_time)
{
    struct launch_facts facts = healthy;
    struct finding finding;
    ck_assert(!little_work(&facts, &finding));
    facts.empty_s = 85e-6;
    ck_assert(little_work(&facts, &finding));
    facts.launch_s = 80e-6;
    ck_assert(!little_work(&facts, &finding));
}
END_TEST

START_TEST(few_groups_spares_a_launch_that_takes_no_time)
{
    struct launch_facts facts = healthy;
    struct finding finding;
    ck_assert(!few_groups(&facts, &finding));
    facts.groups = 8;
    ck_assert(few_groups(&facts, &finding));
    facts.time_s = 3e-6;
    ck_assert(!few_groups(&facts, &finding));
    facts.time_s = NAN;
    ck_assert(few_groups(&facts, &finding));
    facts.compute_units = NAN;
    ck_assert(!few_groups(&facts, &finding));
}
END_TEST

static const char *const lines[][2] = {
    { "y = x1.s0 * 2.5f + a[10] * 0.3;", "write `0.3f` for `0.3`" },
    { "y = x * 1e-3; // not double", "write `1e-3f` for `1e-3`" },
    { "y = x * M_PI;\nz = 1.0;", "make every constant" },
    { "y = (double)x * 0.3;", NULL },
};

START_TEST(accidental_double_names_the_literal)
{
    struct line_facts facts = { .text = lines[_i][0], 1, 1, 1, 10 };
    struct finding finding;
    ck_assert_int_eq(accidental_double(&facts, &finding), lines[_i][1] != NULL);
    ck_assert(!lines[_i][1] || strstr(finding.help, lines[_i][1]));
}
END_TEST

START_TEST(findings_rank_by_gain)
{
    json_t *findings = json_loads(
        "[{\"line\": 5, \"speedup\": 1.0, \"share\": 0.9}, {\"line\": 4, \"share\": 0.1},"
        " {\"line\": 2, \"speedup\": 1.2}, {\"line\": 3, \"share\": 0.8},"
        " {\"line\": 1, \"speedup\": 6}]",
        0, NULL);
    findings_rank(findings);
    for (size_t i = 0; i < 5; i++)
        ck_assert_int_eq(get_integer(json_array_get(findings, i), "line"), i + 1);
    json_decref(findings);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, little_work_needs_dispatch_to_take_the_time);
    tcase_add_test(tests, few_groups_spares_a_launch_that_takes_no_time);
    tcase_add_loop_test(tests, accidental_double_names_the_literal, 0, COUNT(lines));
    tcase_add_test(tests, findings_rank_by_gain);
}
