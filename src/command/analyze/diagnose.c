#include "command/analyze/diagnose.h"

#include "base/text.h"
#include "command/analyze/access_gain.h"
#include "command/analyze/real_gain.h"
#include "command/analyze/subnormals.h"
#include "model/costs.h"
#include "model/prospect.h"
#include "model/rules/findings.h"
#include "model/variants.h"
#include "rewrite/loops.h"

/* A CPU's simple instructions were measured in full vectors, and it has no vector form of integer
 * division. So that weighs less in code which is scalar anyway. */
static struct instructions costs_under(const struct analysis *analysis, bool own_model)
{
    const struct target *target = analysis->target;
    const struct resources *resources = analysis->kernel->resources;
    struct instructions costs = { 0 };
    for (enum instruction kind = 0; kind < INSTRUCTION_KINDS; kind++)
        costs.of[kind] = issue_cost(own_model ? target->roof : NULL, kind);
    if (own_model && target->roof && target->device && resources && resources->vector_width >= 1) {
        double narrowness = fmax(1, target->device->float_width / resources->vector_width);
        costs.of[INSTRUCTION_INT32_DIVIDE] /= narrowness;
        costs.of[INSTRUCTION_INT64_DIVIDE] /= narrowness;
    }
    return costs;
}

static struct evidence evidence_of(const struct analysis *analysis, const struct traffic *traffic)
{
    const struct kernel_result *kernel = analysis->kernel;
    const struct target *target = analysis->target;
    struct verdict_facts known = BLANK(verdict_facts);
    known.times = analysis->timings;
    struct launch_facts launch = {
        .compute_units = target->compute_units,
        .times = sound_timings(&known),
        .launch_s = own_roof(analysis) ? analysis->roof->launch_s : NAN,
        .head_start = analysis->head_start,
        .options = analysis->run.program.options,
        .target = target,
    };
    bool own = is_targets_model(analysis, traffic->model);
    launch.costs = costs_under(analysis, own);
    if (own) {
        launch.resources = kernel->resources;
        launch.traffic = kernel->traffic;
        launch.flows = analysis->flows;
        launch.lines = kernel->lines;
        launch.units = kernel->units;
        launch.limiter = kernel->verdict.limiter;
    }
    return (struct evidence){ traffic, &kernel->sources, launch };
}

/* A timed control shows whether the driver removes it too. */
static struct place untimed_division(struct analysis *analysis)
{
    struct run *run = &analysis->run;
    clroof_error ignored;
    if (!isnan(analysis->timings.full) || !run->rewriter || !has_loops(&run->outline) ||
        !(analysis->plain_outline.blocks.items ||
          rewriter_outline(run->rewriter, LOWERING_PLAIN, &analysis->plain_outline, &ignored)))
        return (struct place){ 0 };
    return division_folded(&analysis->plain_outline, &run->outline);
}

static void apply_rules(struct analysis *analysis)
{
    struct subnormals subnormals = find_subnormals(analysis);
    struct place division = untimed_division(analysis);
    LIST_EACH (traffic, &analysis->traffic) {
        struct evidence evidence = evidence_of(analysis, traffic);
        evidence.launch.folded_division = division;
        if (traffic->model->native)
            evidence.launch.subnormals = subnormals;
        findings_add(&analysis->kernel->findings, &evidence, analysis->kept);
    }
}

/* Only for what was found under the target's own model, which is the first. */
static void model_gains(struct analysis *analysis)
{
    struct kernel_result *kernel = analysis->kernel;
    double seconds = analysis->target->present ? analysis->timings.full : kernel->predicted_s;
    LIST_EACH (finding, &kernel->findings)
        if (text_equal(finding->models.items[0], analysis->traffic.items->model->name))
            finding->modelled_speedup = speedup_by_units(&finding->relief, &kernel->units,
                                                         kernel->verdict.limiter, seconds);
}

static void note_modelled_gains(struct analysis *analysis)
{
    /* With less of the work than this, no error of the model could hide a gain. */
    static const double trifle = 0.02;
    LIST_EACH (finding, &analysis->kernel->findings) {
        if (!isnan(finding->speedup) || finding->severity == SEVERITY_NOTE)
            finding->modelled_speedup = NAN;
        else if (finding->modelled_speedup < LEAST_GAIN && finding->share < trifle &&
                 !isnan(analysis->timings.full) && analysis->target->present)
            finding->severity = SEVERITY_NOTE;
        else if (finding->modelled_speedup >= LEAST_GAIN)
            list_printf(analysis->kept, &finding->notes, "by the model, ~%.1fx faster without it",
                        finding->modelled_speedup);
    }
}

void diagnose(struct analysis *analysis)
{
    finding_list *findings = &analysis->kernel->findings;
    apply_rules(analysis);
    model_gains(analysis);
    findings_rank(findings);
    bool measured = !isnan(analysis->timings.full) && !analysis->request->no_what_if;
    /* A changed source is run on buffers as the launch gives them, without a margin. */
    if (measured && !analysis->run.overruns.count)
        mend_findings(analysis);
    if (measured && findings->count && analysis->control)
        access_measure_gains(analysis, &analysis->models);
    note_modelled_gains(analysis);
    findings_rank(findings);
}
