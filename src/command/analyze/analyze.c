/* The steps of an analysis, in order. */
#include "clroof/analyze.h"

#include <math.h>

#include "base/file.h"
#include "command/analyze/access.h"
#include "command/analyze/conclude.h"
#include "command/analyze/control.h"
#include "command/analyze/timing.h"
#include "device/roof/roof.h"
#include "result/result.h"
#include "run/counting.h"

/* A kernel can be timed and split without a roof, so failing to measure one is only a note. */
static bool find_roof(struct analysis *analysis, clroof_error *error)
{
    json_t **late = analysis->request->late_roof;
    if (analysis->roof || !late)
        return true;
    analysis->roof = *late = roof_get(analysis->run.device, error);
    if (!analysis->roof)
        put_note(analysis->entry, "The device's ceilings could not be measured: %s.",
                 error->message);
    return analysis_recover(analysis, error);
}

static void note_refusal(struct analysis *analysis)
{
    const struct run *run = &analysis->run;
    bool placed = !isnan(run->plan.flops) || !isnan(run->plan.bytes);
    put_note(analysis->entry, "Counts, variants and access analysis are missing: %s.%s",
             run->refusal,
             placed ? "" : " Give --flops and --bytes to place the kernel under the roof.");
}

static bool run_steps(struct analysis *analysis, clroof_error *error)
{
    bool timed = !analysis->request->no_timing && !analysis->options->no_timing;
    analysis->entry = result_kernel(analysis->run.signature.kernel);
    describe_launch(analysis);
    if (!check_control(analysis, error))
        return false;
    if (analysis->run.refusal)
        note_refusal(analysis);
    if (timed ? !find_roof(analysis, error) || !time_kernel(analysis, error)
              : analysis->options->emit_dir && !emit_untimed(analysis, error))
        return false;
    conclude(analysis);
    if (!analysis->run.rewriter)
        return true;
    describe_work(analysis);
    return analyze_access(analysis, error);
}

json_t *analyze_launch(struct device *device, const struct analysis_request *request,
                       clroof_error *error)
{
    const clroof_options *options = device_options(device);
    if (!check_model(device, error) ||
        (options->emit_dir && !folder_create(options->emit_dir, error)))
        return NULL;
    struct analysis analysis = { options, request, request->roof,
                                 .timings = { NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN } };
    struct run_request launch = { request->launch, request->params, options };
    bool done = run_open(&analysis.run, device, &launch, error) &&
                run_count(&analysis.run, error) && run_steps(&analysis, error);
    json_t *entry = done ? json_incref(analysis.entry) : NULL;
    json_decref(analysis.entry);
    run_close(&analysis.run);
    arena_free(&analysis.arena);
    return entry;
}

clroof_result *clroof_analyze(const clroof_launch *launch, const clroof_options *options,
                              clroof_error *error)
{
    struct device *device = device_open(options, error);
    if (!device)
        return NULL;
    /* A roof file is read first, so that a bad one costs no work. */
    bool from_file = options && options->roof_file;
    json_t *roof = from_file ? roof_get(device, error) : NULL, *root = NULL;
    struct analysis_request request = { .launch = launch, .roof = roof, .late_roof = &roof };
    json_t *entry = roof || !from_file ? analyze_launch(device, &request, error) : NULL;
    if (entry) {
        root = result_start("analyze", device_facts_json(device));
        put(root, "roof", json_incref(roof));
        json_array_append_new(put_list(root, "kernels"), entry);
    }
    json_decref(roof);
    device_close(device);
    return result_wrap(root, error);
}
