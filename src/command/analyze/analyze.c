/* The steps of an analysis, in order. */
#include "command/analyze/analyze.h"

#include <math.h>

#include "base/file.h"
#include "base/text.h"
#include "command/analyze/access.h"
#include "command/analyze/caches.h"
#include "command/analyze/conclude.h"
#include "command/analyze/control.h"
#include "command/analyze/diagnose.h"
#include "command/analyze/examine.h"
#include "command/analyze/foresight.h"
#include "command/analyze/lineup.h"
#include "command/analyze/resources.h"
#include "command/analyze/sycl_words.h"
#include "command/analyze/timing.h"
#include "command/analyze/units.h"
#include "command/analyze/verdict.h"
#include "device/builders.h"
#include "device/roof/roof.h"
#include "model/next.h"
#include "result/acceptance.h"
#include "run/counting.h"
#include "run/spirv.h"

static void note_refusal(struct analysis *analysis)
{
    const struct run *run = &analysis->run;
    bool placed = !isnan(run->plan.flops) || !isnan(run->plan.bytes);
    ANALYSIS_NOTE(analysis, "Counts, variants and access analysis are missing: %s.%s", run->refusal,
                  placed ? "" : " Give --flops and --bytes to place the kernel under the roof.");
}

/* The device in use has run the kernel, which does not show that the target could. */
static void note_misfit(struct analysis *analysis)
{
    const struct kernel_result *kernel = analysis->kernel;
    if (kernel->work.fp64 > 0 && isnan(analysis->target->roof->flops.fp64))
        ANALYSIS_NOTE(analysis, "The kernel uses doubles, for which this target has no ceiling. It "
                                "may not build there, and its predicted time is a guess.");
    if (kernel->resources && kernel->resources->resident_groups == 0)
        ANALYSIS_NOTE(analysis, "One work-group needs more than a compute unit of this target has, "
                                "so the launch would be refused there.");
}

static bool is_timed(const struct analysis *analysis)
{
    return !analysis->request->no_timing && !analysis->options->no_timing;
}

/* A CPU's driver compiles for a local size, and Intel's variants name their lanes. Either may be
 * known only once the kernel is counted. */
static bool count(struct analysis *analysis, clroof_error *error)
{
    struct run *run = &analysis->run;
    bool early = device_is(run->device, DEVICE_CPU)
                     ? run->local[0] != 0
                     : !has_word(or_empty(device_facts(run->device)->extensions),
                                 "cl_intel_required_subgroup_size");
    run->keeps_counted = !is_timed(analysis) && !analysis->options->emit_dir;
    if (!variants_outline(run, error))
        return false;
    if (!analysis->request->target)
        describe_device(analysis);
    if (early)
        foresee_builds(analysis, is_timed(analysis));
    if (!run_count(run, error))
        return false;
    if (!early)
        foresee_builds(analysis, is_timed(analysis));
    if (is_timed(analysis) && !analysis->roof && analysis->request->late_roof)
        roof_foresee(run->device);
    return true;
}

static bool run_steps(struct analysis *analysis, clroof_error *error)
{
    bool timed = is_timed(analysis);
    analysis->kernel = kernel_new(analysis->kept, analysis->run.signature.title);
    if (analysis->request->target)
        analysis->kernel->target = arena_string(analysis->kept, analysis->target->name);
    describe_launch(analysis);
    spirv_notes(&analysis->run, &analysis->kernel->notes, analysis->kept);
    if (!start_compiler(analysis, error) ||
        !check_control(analysis, timed || analysis->options->emit_dir, error))
        return false;
    if (analysis->run.refusal)
        note_refusal(analysis);
    if (analysis->run.outline.loops_cut)
        ANALYSIS_NOTE(analysis,
                      "This driver ended loops early, as llvmpipe does after 65,535 iterations. "
                      "The counts, times and output are those of less work than the source asks.");
    if (timed ? !time_kernel(analysis, error)
              : analysis->options->emit_dir && !emit_untimed(analysis, error))
        return false;
    find_resources(analysis);
    describe_roofline(analysis);
    if (analysis->run.rewriter) {
        describe_work(analysis);
        if (!analyze_access(analysis, error) || !analyze_caches(analysis, error))
            return false;
    }
    describe_units(analysis);
    if (analysis->request->target)
        note_misfit(analysis);
    give_verdict(analysis);
    diagnose(analysis);
    reword_for_sycl(analysis->kernel, &analysis->run, analysis->kept);
    if (analysis->examined)
        adopt_errors(analysis->kernel, analysis->examined, analysis->kept);
    describe_overruns(analysis);
    accept_findings(analysis->kernel, analysis->kept);
    analysis->kernel->next_step = next_step_of(analysis->kernel, analysis->kept);
    return true;
}

static bool run_under(struct analysis *analysis, struct device *device, const string_list *macros,
                      clroof_error *error)
{
    const struct analysis_request *request = analysis->request;
    analysis->opened = (struct run_request){ request->launch, analysis->options, .macros = macros };
    analysis->timings = BLANK(timings);
    builders_expect(device_builders(device));
    bool done = run_open(&analysis->run, device, &analysis->opened, error);
    analysis->run.margin_bytes = analysis->options->margin_bytes;
    done = done && count(analysis, error) && run_steps(analysis, error);
    builders_settle(device_builders(device));
    stop_compiler(analysis);
    return done;
}

/* Findings must be about the code that the model's vendor would compile, and the time and the
 * checks about the same code as the findings. That code may be beyond this device. */
static bool run_as_modelled(struct analysis *analysis, struct device *device,
                            const string_list *macros, clroof_error *error)
{
    const char *model = analysis->target ? analysis->target->name : analysis->options->model;
    bool done = run_under(analysis, device, macros, error);
    if (!analysis->run.redefined)
        return done;
    if (done) {
        ANALYSIS_NOTE(analysis,
                      "The source tests vendors' macros, so it was built, checked and timed with "
                      "those of `%s`, not this device's.",
                      model);
        return true;
    }
    if (error->status != CLROOF_COMPILE && error->status != CLROOF_CRASH)
        return false;
    run_close(&analysis->run);
    analysis->control = analysis->plain_control = 0;
    outline_free(&analysis->plain_outline);
    analysis->plain_outline = (struct outline){ 0 };
    if (!(device_alive(device) || device_restart(device, error)) ||
        !run_under(analysis, device, NULL, error))
        return false;
    ANALYSIS_NOTE(analysis,
                  "This device cannot run the source with the macros of `%s`, so the figures and "
                  "findings may be about code that is never compiled there.",
                  model);
    return true;
}

static void explain_failure(struct analysis *analysis, bool on_gpu, clroof_error *error)
{
    const struct kernel_result *examined =
        analysis->opened.launch && failure_may_be_fault(error) ? ask_checker(analysis) : NULL;
    if (examined && explains_failure(examined, error))
        failure_reword(error, examined);
    else if (examined && examined->passed.yes && error->status == CLROOF_BOUNDS)
        error_set(error, CLROOF_BOUNDS,
                  "%s\n`clroof check` finds no such access. Either it depends on this device, or "
                  "the driver compiled clroof's count variant wrongly.",
                  error->message);
    else if (examined && examined->passed.yes && on_gpu)
        g_strlcat(error->message,
                  "\nThe checker finds no fault in the kernel, so the driver's compiler may have "
                  "a bug. Try --options=-cl-opt-disable",
                  sizeof error->message);
}

struct kernel_result *analyze_launch(struct device *device, const struct analysis_request *request,
                                     struct arena *arena, clroof_error *error)
{
    const clroof_options *options = device_options(device);
    const struct target *target = request->target;
    struct analysis analysis = { options, request, target ? target->roof : request->roof, target,
                                 .kept = arena };
    string_list macros;
    bool done = check_model(device, target, &macros, &analysis.arena, error) &&
                (!options->emit_dir || folder_create(options->emit_dir, error)) &&
                run_as_modelled(&analysis, device, &macros, error);
    run_close(&analysis.run);
    if (!done)
        explain_failure(&analysis, device_is(device, DEVICE_GPU), error);
    outline_free(&analysis.plain_outline);
    arena_free(&analysis.arena);
    return done ? analysis.kernel : NULL;
}
