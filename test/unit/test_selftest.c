/* The self-test: its known answers, its judging, and what its file may tell of a person. */
#include <string.h>

#include "command/selftest/anonymous.h"
#include "command/selftest/judge.h"
#include "config.h"
#include "model/work.h"
#include "run/counting.h"
#include "unit.h"

enum { KERNELS = 9, SIZE = 4096, SAMPLES = 9 };

static const struct known *known_named(const char *name)
{
    const struct known *known = known_kernels;
    while (strcmp(known->name, name) != 0)
        known++;
    return known;
}

/* The worst of the aspect's checks. */
static enum ruling ruling_on(const struct hearing *hearing, enum aspect aspect)
{
    struct arena arena = { 0 };
    self_check_list checks = judge_hearing(hearing, &arena);
    enum ruling worst = RULING_NONE;
    LIST_EACH (check, &checks)
        worst = check->aspect == aspect ? MAX(worst, check->outcome) : worst;
    arena_free(&arena);
    return worst;
}

START_TEST(the_known_outputs_and_counts_are_those_of_the_kernels)
{
    ck_assert_ptr_null(known_kernels[KERNELS].name);
    clroof_error error;
    struct arena arena = { 0 };
    struct known untimed = known_kernels[_i];
    untimed.lesson = false;
    untimed.limiter = LIMITER_UNKNOWN;
    struct hearing hearing = { &untimed, untimed.size > 0 ? untimed.size : SIZE, .rewrites = true };
    clroof_options options = { .device = "portable" };
    struct device *device = device_open(&options, &error);
    ck_assert_msg(device, "%s", error.message);
    g_autoptr(clroof_launch) launch = known_launch(&untimed, hearing.size, device, &error);
    struct run run = { 0 };
    ck_assert_msg(launch &&
                      witness_take(&hearing.witness, &untimed, launch, device, &arena, &error) &&
                      run_open(&run, device, &(struct run_request){ launch }, &error) &&
                      run_count(&run, &error),
                  "%s", error.message);
    struct kernel_result *kernel = kernel_new(&arena, untimed.name);
    kernel->work = work_total(&run.outline);
    hearing.kernel = kernel;
    ck_assert_int_eq(ruling_on(&hearing, ASPECT_OUTPUT), RULING_PASSED);
    ck_assert_int_eq(ruling_on(&hearing, ASPECT_COUNTS), RULING_PASSED);
    kernel->work.global_store_bytes += 4;
    ck_assert_int_eq(ruling_on(&hearing, ASPECT_COUNTS), RULING_FAILED);
    run_close(&run);
    device_close(device);
    arena_free(&arena);
}
END_TEST

/* Each aspect's figure is `ratio` times the right one, give or take the share `noise`. */
static const struct {
    enum aspect aspect;
    double ratio, noise;
    bool busy;
    enum ruling outcome;
} timed[] = {
    { ASPECT_CLOCK, 0.97, 0.01, false, RULING_PASSED },
    { ASPECT_CLOCK, 1, 0.3, false, RULING_UNDECIDED },
    { ASPECT_CLOCK, 0.75, 0.01, false, RULING_UNDECIDED },
    { ASPECT_CLOCK, 1 / 42.0, 0.3, false, RULING_FAILED },
    { ASPECT_CLOCK, 0.5, 0.01, true, RULING_UNDECIDED },
    { ASPECT_CEILINGS, 0.5, 0.01, false, RULING_PASSED },
    { ASPECT_CEILINGS, 0.9, 0.01, true, RULING_UNDECIDED },
    { ASPECT_CEILINGS, 1.9, 0.01, false, RULING_FAILED },
    { ASPECT_CEILINGS, 1.9, 0.4, false, RULING_UNDECIDED },
    { ASPECT_CEILINGS, 0.05, 0.01, false, RULING_FAILED },
    { ASPECT_CONTROL_TIME, 1.1, 0.01, false, RULING_PASSED },
    { ASPECT_CONTROL_TIME, 1.1, 0.3, false, RULING_UNDECIDED },
    { ASPECT_CONTROL_TIME, 1.7, 0.01, false, RULING_FAILED },
    { ASPECT_CONTROL_TIME, 1.7, 0.3, false, RULING_UNDECIDED },
    { ASPECT_VERDICTS, 1, 0.01, false, RULING_PASSED },
    { ASPECT_VERDICTS, 2, 0.01, false, RULING_FAILED },
    { ASPECT_VERDICTS, 2, 0.3, false, RULING_UNDECIDED },
    { ASPECT_VERDICTS, 2, 0.01, true, RULING_UNDECIDED },
    { ASPECT_GAINS, 1.2, 0.01, false, RULING_PASSED },
    { ASPECT_GAINS, 1.2, 0.3, false, RULING_UNDECIDED },
    { ASPECT_GAINS, 2.5, 0.01, false, RULING_FAILED },
    { ASPECT_GAINS, 0.4, 0.01, false, RULING_FAILED },
    { ASPECT_GAINS, NAN, 0.01, false, RULING_UNDECIDED },
};

static struct summary about(double median, double noise)
{
    return (struct summary){ median, .low = median * (1 - noise), .high = median * (1 + noise) };
}

START_TEST(noise_gives_neither_a_failure_nor_a_pass)
{
    double ratio = timed[_i].ratio, noise = timed[_i].noise;
    struct arena arena = { 0 };
    const struct known *known =
        known_named(timed[_i].aspect == ASPECT_GAINS ? "aliasing" : "arithmetic");
    struct roof *roof = RECORD_NEW(&arena, roof);
    roof->flops.fp32 = SIZE * known->each.fp32 / ratio;
    struct kernel_result *kernel = kernel_new(&arena, known->name);
    kernel->time = (struct timing){ .median_s = 1, .spread = noise / 2, .samples = SAMPLES };
    for (int i = 0; i < SAMPLES; i++)
        LIST_ADD(&arena, &kernel->time.samples_s, 1 + noise * (2.0 * i / (SAMPLES - 1) - 1));
    kernel->variants.control = (struct variant_time){ ratio, noise / 2 };
    kernel->verdict.limiter = ratio == 1 ? LIMITER_COMPUTE : LIMITER_DRAM;
    LIST_ADD(&arena, &kernel->findings, { "aliasing", SEVERITY_WARNING, .speedup = 3 * ratio });
    struct hearing hearing = { known,
                               SIZE,
                               roof,
                               { NULL, about(3, noise), about(ratio, noise), about(1, 0) },
                               kernel,
                               .rewrites = true,
                               .busy = timed[_i].busy };
    ck_assert_int_eq(ruling_on(&hearing, timed[_i].aspect), timed[_i].outcome);
    arena_free(&arena);
}
END_TEST

START_TEST(no_finding_is_right_only_where_the_cure_gains_nothing)
{
    struct kernel_result kernel = BLANK(kernel_result);
    struct hearing hearing = { known_named("bank-conflict"), .witness.twin_gain = about(0.4, 0.01),
                               .kernel = &kernel, .rewrites = true };
    ck_assert_int_eq(ruling_on(&hearing, ASPECT_GAINS), RULING_PASSED);
    hearing.witness.twin_gain = about(3, 0.01);
    ck_assert_int_eq(ruling_on(&hearing, ASPECT_GAINS), RULING_FAILED);
    hearing.rewrites = false;
    ck_assert_int_eq(ruling_on(&hearing, ASPECT_GAINS), RULING_UNDECIDED);
}
END_TEST

static enum ruling twice(enum aspect aspect, enum ruling first, enum ruling second)
{
    return judge_twice((struct self_check){ aspect, .outcome = first },
                       (struct self_check){ aspect, .outcome = second })
        .outcome;
}

START_TEST(a_timed_failure_must_repeat_and_a_wrong_value_need_not)
{
    ck_assert_int_eq(twice(ASPECT_CLOCK, RULING_FAILED, RULING_FAILED), RULING_FAILED);
    ck_assert_int_eq(twice(ASPECT_CLOCK, RULING_FAILED, RULING_PASSED), RULING_UNDECIDED);
    ck_assert_int_eq(twice(ASPECT_CLOCK, RULING_PASSED, RULING_FAILED), RULING_UNDECIDED);
    ck_assert_int_eq(twice(ASPECT_CLOCK, RULING_UNDECIDED, RULING_PASSED), RULING_PASSED);
    ck_assert_int_eq(twice(ASPECT_OUTPUT, RULING_PASSED, RULING_FAILED), RULING_FAILED);
}
END_TEST

START_TEST(an_aspect_needs_most_of_its_checks_and_the_whole_needs_every_aspect)
{
    struct self_check items[] = {
        { ASPECT_COUNTS, .outcome = RULING_PASSED },   { ASPECT_GAINS, .outcome = RULING_PASSED },
        { ASPECT_GAINS, .outcome = RULING_UNDECIDED }, { ASPECT_GAINS, .outcome = RULING_PASSED },
        { ASPECT_GAINS, .outcome = RULING_FAILED },
    };
    ck_assert_int_eq(selftest_ruling(&(self_check_list){ items, 3 }), RULING_UNDECIDED);
    ck_assert_int_eq(selftest_ruling(&(self_check_list){ items, 4 }), RULING_PASSED);
    ck_assert_int_eq(selftest_ruling(&(self_check_list){ items, 5 }), RULING_FAILED);
}
END_TEST

static const char *const notes[][2] = {
    { "cannot write /home/ann/.cache/clroof: no space", "cannot write PATH: no space" },
    { "in /media/Ann Lee/my kernels/k.cl:3:1 and so on", "in PATH:3:1 and so on" },
    { "with -I/home/ann/include set", "with -IPATH set" },
    { "nvidia's job on lab.7 ended, not on lab-7", "NAME's job on NAME ended, not on lab-7" },
    { "4 GB/s, a / b, labs/real.cl, nvidias", "4 GB/s, a / b, labs/real.cl, nvidias" },
};

START_TEST(paths_and_names_go_and_keywords_stay)
{
    clroof_result *result = result_new(MADE_BY_SELFTEST);
    LIST_ADD(&result->arena, &result->notes, notes[_i][0]);
    LIST_ADD(&result->arena, &result->kernels, *kernel_new(&result->arena, "k"))->target = "nvidia";
    clroof_result *clean =
        result_anonymous(result, (const char *[]){ "nvidia", "lab.7", "", NULL });
    ck_assert_str_eq(clean->notes.items[0], notes[_i][1]);
    ck_assert_str_eq(clean->kernels.items->target, "nvidia");
    clroof_result_free(clean);
    clroof_result_free(result);
}
END_TEST

void add_tests(TCase *tests)
{
    if (HAVE_REWRITER)
        tcase_add_loop_test(tests, the_known_outputs_and_counts_are_those_of_the_kernels, 0,
                            KERNELS);
    tcase_add_loop_test(tests, noise_gives_neither_a_failure_nor_a_pass, 0, COUNT(timed));
    tcase_add_test(tests, no_finding_is_right_only_where_the_cure_gains_nothing);
    tcase_add_test(tests, a_timed_failure_must_repeat_and_a_wrong_value_need_not);
    tcase_add_test(tests, an_aspect_needs_most_of_its_checks_and_the_whole_needs_every_aspect);
    tcase_add_loop_test(tests, paths_and_names_go_and_keywords_stay, 0, COUNT(notes));
}
