#include "command/analyze/access.h"

#include <math.h>
#include <stdlib.h>

#include "base/progress.h"
#include "base/units.h"
#include "model/traffic_json.h"

bool check_model(const struct study *study, clroof_error *error)
{
    struct architecture models[MAX_MODELS];
    struct hardware hardware = { device_facts(study->device) };
    return architecture_choose(models, study->options->model, &hardware, error) > 0;
}

static size_t choose_models(struct study *study, struct architecture *models, clroof_error *error)
{
    struct hardware hardware = { device_facts(study->device) };
    if (!get_flag(study->roof, "projected"))
        hardware.geometry = get(study->roof, "geometry");
    json_t *facts = study->control ? device_call_facts(study->device, study->control, error) : NULL;
    hardware.group_multiple = (unsigned)get_integer(facts, "group_multiple");
    json_decref(facts);
    return architecture_choose(models, study->options->model, &hardware, error);
}

static void put_access(struct study *study, const struct sample *sample)
{
    json_t *access = put_object(study->entry, "access");
    traffic_put_totals(access, sample->traffic);
    put_integer(access, "groups", (int64_t)sample->groups);
    put_integer(access, "sampled_groups", (int64_t)sample->sampled_groups);
    put_number(access, "uncertainty", sample->uncertainty);
    traffic_put_sites(access, sample->traffic);
    for (size_t i = 0; sample->model_count > 1 && i < sample->model_count; i++)
        traffic_put_totals(append_object(put_list(access, "models")), &sample->traffic[i]);
    traffic_put_lines(put_list(study->entry, "lines"), sample->traffic);

    double unseen = traffic_unseen(sample->traffic);
    if (sample->cut)
        put_note(study->entry,
                 "Some work-items' logs did not fit, so the access figures lean towards "
                 "the start of the kernel.");
    if (unseen > 0.005)
        put_note(study->entry,
                 "%s of the accesses are in code that no sampled work-group ran; each is counted "
                 "as a request of its own.",
                 show_percent(unseen).s);
}

static void put_findings(struct study *study, const struct sample *sample)
{
    const json_t *facts = device_facts(study->device), *kernel = study->entry;
    struct evidence evidence = {
        .reuse = sample->reuse,
        .sources = get(kernel, "sources"),
        .groups = (double)sample->groups,
        .group_items = (double)(study->local[0] * study->local[1] * study->local[2]),
        .compute_units = get_number(facts, "compute_units"),
        .time_s = get_number(kernel, "time.median_s"),
        .empty_s = *get_string(kernel, "variants.empty.set_aside")
                       ? NAN
                       : get_number(kernel, "variants.empty.median_s"),
        .launch_s = get_flag(study->roof, "projected") ? NAN : get_number(study->roof, "launch_s"),
    };
    json_t *findings = put_list(study->entry, "findings"), *finding;
    for (size_t i = 0; i < sample->model_count; i++) {
        evidence.traffic = &sample->traffic[i];
        findings_add(findings, &evidence);
    }
    findings_rank(findings);
    if (study->control && !isnan(evidence.time_s) && !study->request->no_what_if)
        access_measure_gains(study, sample);
    findings_rank(findings);
    size_t i;
    json_array_foreach (findings, i, finding) {
        json_object_del(finding, "remedy");
        json_object_del(finding, "share");
    }
}

static bool sample_start(struct sample *sample, struct study *study,
                         const struct architecture *models, clroof_error *error)
{
    const struct range *range = &study->plan.range;
    sample->groups = range_product(range, range->global) / range_product(range, study->local);
    for (size_t i = 0; i < sample->model_count; i++)
        if (!traffic_start(&sample->traffic[i], &study->outline, &models[i], error))
            return false;
    sample->reuse = calloc(study->outline.object_count + 1, sizeof *sample->reuse);
    return sample->reuse || fail_memory(error);
}

bool analyze_access(struct study *study, clroof_error *error)
{
    progress(study->options, "tracing accesses");
    struct architecture models[MAX_MODELS];
    struct sample sample = { .model_count = choose_models(study, models, error) };
    if (!sample.model_count)
        return false;
    clroof_error problem;
    if (sample_start(&sample, study, models, &problem) && access_trace(study, &sample, &problem)) {
        put_access(study, &sample);
        put_findings(study, &sample);
    } else {
        put_note(study->entry, "There is no access analysis, and so no findings: %.300s",
                 problem.message);
    }
    for (size_t i = 0; i < sample.model_count; i++)
        traffic_free(&sample.traffic[i]);
    free(sample.reuse);
    return true;
}
