#include "command/analyze/control.h"

#include "base/progress.h"
#include "command/analyze/examine.h"
#include "command/analyze/lineup.h"
#include "command/analyze/timing.h"
#include "device/builders.h"
#include "model/work.h"
#include "run/outputs.h"

const struct kernel_result *ask_checker(struct analysis *analysis)
{
    if (!analysis->examined && !analysis->request->no_check)
        analysis->examined = examine_aside(&analysis->opened, analysis->kept);
    return analysis->examined;
}

static const struct check *compare_run(struct analysis *analysis, handle call,
                                       const struct outputs *expected, clroof_error *error)
{
    struct run *run = &analysis->run;
    return run_launch(run, call, error)
               ? outputs_compare(expected, &run->arguments, NULL, &run->arena, error)
               : NULL;
}

/* The values and the differing ones, over all buffers. Accepts NULL. */
static struct buffer_check total_of(const struct check *check)
{
    struct buffer_check total = { 0 };
    for (size_t i = 0; check && i < check->buffers.count; i++) {
        total.values += check->buffers.items[i].values;
        total.differing += check->buffers.items[i].differing;
    }
    return total;
}

/* How many of the control's outputs change with what it puts in uninitialised variables. */
static uint64_t undefined_outputs(struct analysis *analysis, clroof_error *error)
{
    struct outputs *quiet = run_launch(&analysis->run, analysis->control, error)
                                ? outputs_save(&analysis->run.arguments, error)
                                : NULL;
    handle loud = quiet ? variant_build(&analysis->run, "control", "control-undefined",
                                        json_pack("{sb}", "loud_undefined", true), error)
                        : 0;
    const struct check *comparison =
        loud ? compare_run(analysis, run_bind(&analysis->run, loud, NULL, 0, error), quiet, error)
             : NULL;
    outputs_free(quiet);
    return total_of(comparison).differing;
}

/* Whether the untouched source gives the control's output once the driver does not optimise it. */
static bool optimiser_differs(struct analysis *analysis)
{
    struct run *run = &analysis->run;
    const struct program *program = &run->program;
    clroof_error ignored;
    if (program->spirv || !run_launch(run, analysis->control, &ignored))
        return false;
    struct outputs *rewritten = outputs_save(&run->arguments, &ignored);
    const char *options = arena_printf(&run->arena, "%s -cl-opt-disable", program->options);
    handle plain = rewritten ? run_own(run, device_build(run->device, program->files[0].path,
                                                         program->text, options, &ignored))
                             : 0;
    const struct check *comparison =
        compare_run(analysis, run_bind(run, plain, NULL, 0, &ignored), rewritten, &ignored);
    outputs_free(rewritten);
    return comparison && comparison->matches;
}

/* A few differing values, as when a multiply and an add are fused differently at the edge of a
 * decision, leave the counts good. Many do not. */
static void report_mismatch(struct analysis *analysis, const struct check *comparison)
{
    const struct buffer_check *buffer = check_first_wrong(comparison);
    double differing = (double)total_of(comparison).differing,
           values = (double)total_of(comparison).values;
    char reason[300];
    snprintf(reason, sizeof reason,
             "the rewritten kernel's output differs from the original's in %.0f of %.0f values, "
             "first in `%s` at index %.0f",
             differing, values, buffer->name, (double)buffer->first.items[0].index);
    analysis->kernel->variants.control.matches = maybe_of(false);
    if (differing <= values / 1000)
        ANALYSIS_NOTE(analysis, "Counts may be slightly off: %s.", reason);
    else if (optimiser_differs(analysis))
        ANALYSIS_NOTE(analysis,
                      "The driver's optimiser changes this kernel's output: %s, and agrees with it "
                      "under -cl-opt-disable. Unless rounding matters that much, the driver's "
                      "compiler has a bug, and the time is that of wrong code.",
                      reason);
    else
        variants_give_up(&analysis->run, reason);
}

/* A kernel whose own output is not settled leaves "matches" unknown. */
static bool explain_mismatch(struct analysis *analysis, handle original,
                             const struct outputs *expected, const struct check *comparison,
                             clroof_error *error)
{
    const struct kernel_result *examined = ask_checker(analysis);
    const struct finding *fault = first_error(examined);
    if (fault) {
        ANALYSIS_NOTE(analysis,
                      "The fault at line %d [%s] leaves the kernel's output undefined, so the "
                      "rewrite could not be checked.",
                      fault->place.line, fault->rule);
        return true;
    }
    const struct check *repeat = compare_run(analysis, original, expected, error);
    if (!repeat)
        return false;
    if (!repeat->matches)
        ANALYSIS_NOTE(analysis,
                      "The kernel's output changes from run to run, so the rewrite could not "
                      "be checked. %s",
                      examined && examined->passed.yes
                          ? "`clroof check` finds no race."
                          : "If no atomics explain that, look for a race.");
    else if (undefined_outputs(analysis, error) >= total_of(comparison).differing)
        ANALYSIS_NOTE(analysis,
                      "Some of the kernel's output comes from variables or vector lanes that "
                      "it never sets, so the rewrite could not be checked in full.");
    else
        report_mismatch(analysis, comparison);
    return true;
}

static bool depends_on_order(const struct outline *outline)
{
    for (size_t i = 0; i < outline->sites.count; i++)
        if (outline->sites.items[i].answers)
            return true;
    return false;
}

static bool compare_control(struct analysis *analysis, handle original,
                            const struct outputs *expected, clroof_error *error)
{
    struct variant_time *control = &analysis->kernel->variants.control;
    const struct check *comparison = compare_run(analysis, analysis->control, expected, error);
    if (!comparison)
        return false;
    control->identical = maybe_of(comparison->identical);
    if (comparison->matches)
        control->matches = maybe_of(true);
    /* Two runs of such a kernel may agree by chance, so a repeat would settle nothing. */
    if (depends_on_order(&analysis->run.outline)) {
        ANALYSIS_NOTE(analysis,
                      "The kernel uses what its atomics return, so its output and counts can "
                      "change from run to run, and a difference is not held against the rewrite.");
        return true;
    }
    return comparison->matches || explain_mismatch(analysis, original, expected, comparison, error);
}

/* The plain lowering is a choice, so nothing is lost if it fails. */
static void check_plain(struct analysis *analysis, const struct outputs *expected)
{
    struct run *run = &analysis->run;
    clroof_error error;
    rewriter_set_form(run->rewriter, (struct timed_form){ LOWERING_PLAIN });
    handle program = variant_build(run, "control", "control-plain", NULL, &error);
    rewriter_set_form(run->rewriter, (struct timed_form){ LOWERING_OPTIMISED });
    analysis->plain_control = run_bind(run, program, NULL, 0, &error);
    const struct check *comparison =
        compare_run(analysis, analysis->plain_control, expected, &error);
    if (comparison && (comparison->matches || !analysis->kernel->variants.control.matches.yes ||
                       depends_on_order(&run->outline)))
        rewriter_outline(run->rewriter, LOWERING_PLAIN, &analysis->plain_outline, &error);
}

/* Builders may be at work, so the quickest launches are compared. */
static bool are_level(const void *context)
{
    static const double same_pace = 0.1;
    const struct timed *pair = context;
    return fabs(pair[1].time.least / pair[0].time.least - 1) <= same_pace;
}

/* A second of sampling costs less than the build that it may spare. */
static bool control_keeps_pace(struct analysis *analysis)
{
    struct timed pair[] = { { analysis->run.call }, { analysis->control } };
    struct timer_policy policy = timing_policy(analysis);
    policy.budget_s = 1;
    policy.launched = true;
    policy.will_do = are_level;
    policy.context = pair;
    clroof_error ignored;
    return timer_measure(analysis->run.device, pair, COUNT(pair), &policy, &ignored) &&
           are_level(pair);
}

/* Launches that are dear are also steady on a GPU, so one of each shows that this control is
 * faithful. */
static bool one_control_will_do(struct analysis *analysis)
{
    struct device *device = analysis->run.device;
    if (is_dear_to_compile(&analysis->run))
        return control_keeps_pace(analysis);
    double kernel_s = device_last_launch_s(device, analysis->run.call);
    return device_is(device, DEVICE_GPU) && kernel_s > DEAR_LAUNCH_S &&
           launches_agree(kernel_s, device_last_launch_s(device, analysis->control));
}

/* A driver may hide that, and give the rewrite the same output. */
static bool some_miss_a_barrier(const struct run *run)
{
    double items = (double)(run->local[0] * run->local[1] * run->local[2]);
    return run->rewriter && fmod(work_total(&run->outline).barriers, items) > 0;
}

/* A limit of the device or its compiler is no evidence against the counts. Any other failure is. */
static void go_without_control(struct analysis *analysis, const clroof_error *error)
{
    analysis->control = 0;
    if (!device_was_compiling(error) && !variant_was_refused(error)) {
        variants_give_up(&analysis->run, error->message);
        return;
    }
    analysis->kernel->variants.control.set_aside = arena_string(analysis->kept, error->message);
    ANALYSIS_NOTE(analysis,
                  "The control variant is missing, so the rewrite could not be checked: %s.",
                  error->message);
}

/* Where nothing is timed, the count variant's output may show the rewrite right, and save a build.
 */
static bool count_will_do(struct analysis *analysis)
{
    struct run *run = &analysis->run;
    clroof_error ignored;
    bool identical = false;
    if (run->counted && !depends_on_order(&run->outline))
        outputs_identical(run->counted, &run->arguments, &identical, &ignored);
    g_clear_pointer(&run->counted, outputs_free);
    if (!identical)
        return false;
    struct variant_time *control = &analysis->kernel->variants.control;
    control->matches = control->identical = maybe_of(true);
    return true;
}

bool check_control(struct analysis *analysis, bool plain_too, clroof_error *error)
{
    if (some_miss_a_barrier(&analysis->run))
        ask_checker(analysis);
    progress(analysis->options, "running the kernel");
    handle original = analysis->run.call;
    builders_claim(device_builders(analysis->run.device), analysis->run.program.text,
                   analysis->run.program.options);
    if (!device_launch(analysis->run.device, original, 1, error))
        return false;
    analysis->run.ran = true;
    if (!analysis->run.rewriter || count_will_do(analysis))
        return true;
    struct outputs *expected = outputs_save(&analysis->run.arguments, error);
    if (!expected)
        return false;
    handle program = variant_build(&analysis->run, "control", NULL, NULL, error);
    analysis->control = run_bind(&analysis->run, program, NULL, 0, error);
    bool compared = compare_control(analysis, original, expected, error);
    if (compared && plain_too && analysis->run.rewriter && !one_control_will_do(analysis) &&
        device_alive(analysis->run.device))
        check_plain(analysis, expected);
    outputs_free(expected);
    if (!compared && error->status == CLROOF_SYSTEM)
        return false;
    if (!compared && analysis->run.rewriter)
        go_without_control(analysis, error);
    return analysis_recover(analysis, error);
}
