#include "command/analyze/access.h"

#include <math.h>
#include <stdlib.h>

#include "base/progress.h"
#include "base/units.h"
#include "command/analyze/access_gain.h"
#include "command/analyze/model_file.h"
#include "model/traffic_record.h"

bool check_model(const struct device *device, clroof_error *error)
{
    struct arena arena = { 0 };
    architecture_list models;
    struct hardware hardware = { device_facts(device) };
    bool found = models_choose(&models, device_options(device)->model, &hardware, &arena, error);
    arena_free(&arena);
    return found;
}

static bool choose_models(struct analysis *analysis, architecture_list *models, clroof_error *error)
{
    struct call_resources resources = { 0 };
    if (analysis->control)
        device_resources(analysis->run.device, analysis->control, &resources, error);
    const struct roof *roof = analysis->roof;
    struct hardware hardware = { device_facts(analysis->run.device),
                                 roof && !roof->projected ? roof : NULL, resources.group_multiple };
    return models_choose(models, analysis->options->model, &hardware, &analysis->arena, error);
}

static void put_access(struct analysis *analysis, const struct sample *sample)
{
    struct arena *arena = &analysis->arena;
    struct kernel_result *kernel = RECORD_READ(arena, kernel_result, analysis->entry);
    struct access_summary *access = kernel->access = RECORD_NEW(arena, access_summary);
    access->totals = traffic_totals(sample->traffic, arena);
    access->groups = (double)sample->groups;
    access->sampled_groups = (double)sample->sampled_groups;
    access->uncertainty = sample->uncertainty;
    traffic_add_sites(access, sample->traffic, arena);
    for (size_t i = 0; sample->model_count > 1 && i < sample->model_count; i++)
        LIST_ADD(arena, &access->models, traffic_totals(&sample->traffic[i], arena));
    traffic_add_lines(&kernel->lines, sample->traffic, arena);
    json_object_update_new(analysis->entry, RECORD_WRITE(kernel_result, kernel));

    double unseen = traffic_unseen(sample->traffic);
    if (sample->cut)
        put_note(analysis->entry,
                 "Some work-items' logs did not fit, so the access figures lean towards "
                 "the start of the kernel.");
    if (unseen > 0.005)
        put_note(analysis->entry,
                 "%s of the accesses are in code that no sampled work-group ran; each is counted "
                 "as a request of its own.",
                 show_percent(unseen).s);
}

static void put_findings(struct analysis *analysis, const struct sample *sample,
                         const architecture_list *models)
{
    const json_t *facts = device_facts_json(analysis->run.device), *kernel = analysis->entry;
    const struct program *program = &analysis->run.program;
    source_list sources = { 0 };
    for (size_t i = 0; i < program->file_count; i++)
        LIST_ADD(&analysis->arena, &sources, { program->files[i].path, program->files[i].text });
    struct evidence evidence = {
        .reuse = sample->reuse,
        .sources = &sources,
        .groups = (double)sample->groups,
        .group_items =
            (double)(analysis->run.local[0] * analysis->run.local[1] * analysis->run.local[2]),
        .compute_units = get_number(facts, "compute_units"),
        .times = analysis->timings,
        .launch_s = get_flag(analysis->roof_json, "projected")
                        ? NAN
                        : get_number(analysis->roof_json, "launch_s"),
    };
    if (*get_string(kernel, "variants.empty.set_aside"))
        evidence.times.empty = NAN;
    finding_list *findings = &analysis->kernel->findings;
    for (size_t i = 0; i < sample->model_count; i++) {
        evidence.traffic = &sample->traffic[i];
        findings_add(findings, &evidence, analysis->kept);
    }
    findings_rank(findings);
    if (analysis->control && !isnan(evidence.times.full) && !analysis->request->no_what_if)
        access_measure_gains(analysis, models);
    findings_rank(findings);
    LIST_EACH (finding, findings)
        json_array_append_new(put_list(analysis->entry, "findings"),
                              RECORD_WRITE(finding, finding));
}

static bool sample_start(struct sample *sample, struct analysis *analysis,
                         const struct architecture *models, clroof_error *error)
{
    const struct range *range = &analysis->run.plan.range;
    sample->groups =
        range_product(range, range->global) / range_product(range, analysis->run.local);
    sample->traffic = arena_array(&analysis->arena, sample->model_count, sizeof *sample->traffic);
    for (size_t i = 0; i < sample->model_count; i++)
        if (!traffic_start(&sample->traffic[i], &analysis->run.outline, &models[i], error))
            return false;
    sample->reuse = calloc(analysis->run.outline.object_count + 1, sizeof *sample->reuse);
    return sample->reuse || fail_memory(error);
}

bool analyze_access(struct analysis *analysis, clroof_error *error)
{
    progress(analysis->options, "tracing accesses");
    architecture_list models;
    if (!choose_models(analysis, &models, error))
        return false;
    struct sample sample = { .model_count = models.count };
    clroof_error problem;
    if (sample_start(&sample, analysis, models.items, &problem) &&
        access_trace(analysis, &sample, &problem)) {
        put_access(analysis, &sample);
        put_findings(analysis, &sample, &models);
    } else {
        put_note(analysis->entry, "There is no access analysis, and so no findings: %.300s",
                 problem.message);
    }
    for (size_t i = 0; i < sample.model_count; i++)
        traffic_free(&sample.traffic[i]);
    free(sample.reuse);
    return true;
}
