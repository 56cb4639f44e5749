/* The verdict from made-up times, in which the kernel takes 100, and from recorded ones.
 * test/bench/thresholds.py checks that these pin every threshold. */
#include <math.h>

#include "base/json.h"
#include "model/limiter.h"
#include "model/variants.h"
#include "model/verdict.h"
#include "unit.h"

#define TIMES(memory, global, math, empty) .times = { 100, 100, memory, global, math, empty, empty }

#define STEERED(memory, math, steering) .times = { 100, 100, memory, memory, math, steering, 0 }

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

    /* Arithmetic that feeds addresses is in the memory variant too, and spills in the math one. */
    { "compute", { STEERED(100, 99, 98) } },
    { "memory", { STEERED(100, 99, 98), .global_share = 0.9 } },
    { "compute", { STEERED(160, 105, 105) } },
    { "memory",
      { TIMES(12, 12, 90, 2), .spill_bytes = 320, .spill_share = 1, .compute_share = 0.1 } },
    { "compute",
      { TIMES(12, 12, 90, 2), .spill_bytes = 320, .spill_share = 1, .compute_share = 0.8 } },
    { "compute",
      { TIMES(12, 12, 90, 2), .spill_bytes = 320, .spill_share = 1, .issue_share = 0.8 } },
    { "compute", { TIMES(12, 12, 90, 2), .spill_bytes = 320, .spill_share = 0.1 } },

    /* Steering is scaled down with a math variant that is too slow, and then judged by its count.
     */
    { "memory", { STEERED(100, 250, 95), .traffic_share = 0.5 } },
    { "unknown", { STEERED(100, 250, 95), .traffic_share = 0.1 } },

    /* Indices swell the count of integers, so their ceiling does not speak against memory. */
    { "memory", { TIMES(100, 100, 200, 5), .compute_share = 0.4, .integer = true } },

    /* Counts speak only where no variant does. */
    { "memory", { TIMES(150, 150, 150, 0), .access_share = 0.4 } },
    { "balanced", { TIMES(150, 150, 100, 0), .access_share = 0.4 } },

    /* A variant that beats its ceiling has lost work, so its speed does not clear its side. */
    { "compute", { TIMES(60, 60, 5, 0), .compute_share = 0.8 } },
    { "memory", { TIMES(5, 5, 60, 0), .global_share = 0.8 } },
    { "memory", { TIMES(60, 60, 5, 0), .compute_share = 0.8, .integer = true } },

    /* Busy banks outweigh a global variant that is not much quicker. */
    { "local-memory", { TIMES(100, 80, 15, 0), .uses_local = true, .local_share = 0.9 } },

    /* Without a global variant, only ceilings tell the two kinds of memory apart. */
    { "memory",
      { TIMES(100, 160, 5, 0), .uses_local = true, .global_share = 0.3, .local_share = 0.1 } },
    { "unknown",
      { TIMES(100, 160, 5, 0), .uses_local = true, .global_share = 0.1, .local_share = 0.3 } },

    /* Each threshold from both sides. */
    { "memory", { TIMES(NAN, NAN, NAN, 0), .global_share = 0.72 } },
    { "unknown", { TIMES(NAN, NAN, NAN, 0), .global_share = 0.68 } },
    { "latency", { TIMES(100, 100, 1, 0), .chained_share = 1, .global_share = 0.48 } },
    { "memory", { TIMES(100, 100, 1, 0), .chained_share = 1, .global_share = 0.52 } },
    { "latency", { TIMES(10, 10, 100, 0), .underfilled = true, .compute_share = 0.24 } },
    { "compute", { TIMES(10, 10, 100, 0), .underfilled = true, .compute_share = 0.26 } },
    { "local-memory", { TIMES(100, 68, 15, 0), .uses_local = true } },
    { "memory", { TIMES(100, 72, 15, 0), .uses_local = true } },
    { "memory", { TIMES(150, 150, 48, 0) } },
    { "balanced", { TIMES(150, 150, 52, 0) } },
    { "memory", { TIMES(92, 92, 300, 0) } },
    { "unknown", { TIMES(88, 88, 300, 0) } },
    { "memory", { TIMES(90, 90, 68, 0) } },
    { "balanced", { TIMES(90, 90, 72, 0) } },
    { "compute", { STEERED(100, 80, 82) } },
    { "balanced", { STEERED(100, 80, 78) } },
    { "launch", { TIMES(100, 100, 20, 20), .launch_s = 68 } },
    { "memory", { TIMES(100, 100, 20, 20), .launch_s = 65 } },
    { "launch", { TIMES(100, 100, 77, 77) } },
    { "memory", { TIMES(100, 100, 73, 73) } },
    { "memory", { TIMES(100, 100, 95.5, 90), .global_share = 0.75, .compute_share = 0.55 } },
    { "balanced", { TIMES(100, 100, 96.5, 90), .global_share = 0.75, .compute_share = 0.55 } },
    { "memory", { .times = { 100, 145, 145, 145, 60 } } },
    { "unknown", { .times = { 100, 155, 155, 155, 60 } } },
    { "balanced", { TIMES(60, 60, 190, 0) } },
    { "unknown", { TIMES(60, 60, 210, 0) } },
    { "latency", { TIMES(100, 100, 1, 0), .chained_share = 0.26 } },
    { "memory", { TIMES(100, 100, 1, 0), .chained_share = 0.24 } },
    { "compute", { STEERED(100, 100, 100), .deciding_share = 0.48 } },
    { "unknown", { STEERED(100, 100, 100), .deciding_share = 0.52 } },
    { "memory", { STEERED(100, 100, 100), .deciding_share = 1, .access_share = 0.21 } },
    { "unknown", { STEERED(100, 100, 100), .deciding_share = 1, .access_share = 0.19 } },
    { "memory", { TIMES(10, 10, 100, 0), .spill_bytes = 68, .spill_share = 1 } },
    { "compute", { TIMES(10, 10, 100, 0), .spill_bytes = 60, .spill_share = 1 } },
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

START_TEST(a_variant_is_set_aside_when_it_is_too_slow_or_too_fast)
{
    ck_assert_ptr_null(objections_to(&(struct verdict_facts){ TIMES(113, 113, 5, 0) }).memory);
    ck_assert(
        strstr(objections_to(&(struct verdict_facts){ TIMES(117, 117, 5, 0) }).memory, "slower"));
    struct verdict_facts facts = { TIMES(100, 100, 41, 0), .compute_share = 0.6 };
    ck_assert_ptr_null(objections_to(&facts).math);
    facts.times.math = 39;
    ck_assert(strstr(objections_to(&facts).math, "ceiling"));
    facts.compute_share = 1.2;
    ck_assert_ptr_null(objections_to(&facts).math);
}
END_TEST

static struct summary ratio(double median, double doubt)
{
    return (struct summary){ median, .low = median - doubt, .high = median + doubt };
}

START_TEST(the_other_lowering_is_taken_when_it_is_clearly_nearer)
{
    ck_assert(is_more_faithful(ratio(1, 0), ratio(1.056, 0)));
    ck_assert(!is_more_faithful(ratio(1, 0), ratio(1.046, 0)));
    ck_assert(!is_more_faithful(ratio(1, 0), ratio(1.2, 0.3)));
    ck_assert(is_more_faithful(ratio(1.2, 0), ratio(0.5, 0)));
    ck_assert(is_more_faithful(ratio(3, 0), ratio(NAN, 0)));
    ck_assert(!is_more_faithful(ratio(NAN, 0), ratio(3, 0)));
}
END_TEST

START_TEST(a_few_lucky_rounds_do_not_make_a_control_faster)
{
    ck_assert(is_surely_faster(ratio(0.7, 0.1), 6));
    ck_assert(!is_surely_faster(ratio(0.7, 0.1), 5));
    ck_assert(!is_surely_faster(ratio(0.7, 0.28), 20));
    ck_assert(is_surely_faster(ratio(0.3, 0.1), 3));
    ck_assert(may_prove_faster(ratio(0.7, 0.28)));
    ck_assert(!may_prove_faster(ratio(0.7, 0.1)) && !may_prove_faster(ratio(1, 0.28)));
}
END_TEST

START_TEST(a_verdict_is_firm_only_if_the_noise_cannot_change_it)
{
    struct verdict_facts facts = { .times.full = 100 };
    struct timings low = { NAN, 85, 85, 85, 15, 1, 1 }, high = { NAN, 120, 130, 130, 25, 2, 2 };
    ck_assert(verdict_is_firm(facts, low, high));
    high.math = 80;
    ck_assert(!verdict_is_firm(facts, low, high));
    struct timings unfaithful = { NAN, 300, 300, 300, 60, 5, 5 };
    ck_assert(!verdict_is_firm(facts, unfaithful, unfaithful));
}
END_TEST

static const char *const recordings[] = { "h100-launches", "h200-launches",  "h100-programs",
                                          "h200-programs", "h200-workloads", "pocl-launches",
                                          "pocl-programs" };

START_TEST(recorded_timings_keep_their_verdicts)
{
    g_autofree char *path = g_strdup_printf(TEST_SOURCES "/verdicts/%s.json", recordings[_i]);
    json_auto_t *recorded = json_load_file(path, 0, NULL);
    ck_assert_msg(json_object_size(recorded) > 0, "cannot read %s", path);
    struct arena arena = { 0 };
    const char *name;
    json_t *entry;
    json_object_foreach (recorded, name, entry) {
        const struct verdict *then = RECORD_READ(&arena, verdict, entry);
        unit_list units = { 0 };
        for (size_t i = 0; i < json_array_size(json_at(entry, "units")); i++)
            LIST_ADD(&arena, &units,
                     *RECORD_READ(&arena, unit, json_array_get(json_at(entry, "units"), i)));
        struct verdict now = verdict_measured(&units, then->facts, &arena);
        ck_assert_msg(!then->limiter || now.limiter == then->limiter, "%s: %s", name, now.reason);
        ck_assert_msg(now.bound == then->bound, "%s was %s, and is %s: %s", name,
                      WORD(bound, then->bound), WORD(bound, now.bound), now.reason);
    }
    arena_free(&arena);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, names_the_bound, 0, COUNT(cases));
    tcase_add_test(tests, the_gain_stops_at_the_next_bound);
    tcase_add_test(tests, a_variant_is_set_aside_when_it_is_too_slow_or_too_fast);
    tcase_add_test(tests, the_other_lowering_is_taken_when_it_is_clearly_nearer);
    tcase_add_test(tests, a_few_lucky_rounds_do_not_make_a_control_faster);
    tcase_add_test(tests, a_verdict_is_firm_only_if_the_noise_cannot_change_it);
    tcase_add_loop_test(tests, recorded_timings_keep_their_verdicts, 0, COUNT(recordings));
}
