/* The steps of an analysis, in order. */
#include "clroof/analyze.h"

#include "base/file.h"
#include "command/analyze/study.h"
#include "device/roof/roof.h"
#include "result/result.h"

/* A kernel can be timed and split without a roof, so failing to measure one is only a note. */
static bool find_roof(struct study *study, clroof_error *error)
{
    json_t **late = study->request->late_roof;
    if (study->roof || !late)
        return true;
    study->roof = *late = roof_get(study->device, error);
    if (!study->roof)
        put_note(study->entry, "The device's ceilings could not be measured: %s.", error->message);
    return study_recover(study, error);
}

static bool run_steps(struct study *study, clroof_error *error)
{
    bool timed = !study->request->no_timing && !study->options->no_timing;
    if (!check_model(study, error) || !study_open(study, error) || !count_kernel(study, error))
        return false;
    describe_launch(study);
    if (study->request->sizes_only)
        return true;
    if (!check_control(study, error))
        return false;
    if (timed ? !find_roof(study, error) || !time_kernel(study, error)
              : study->options->emit_dir && !emit_untimed(study, error))
        return false;
    conclude(study);
    if (!study->rewriter)
        return true;
    describe_work(study);
    return analyze_access(study, error);
}

json_t *analyze_launch(struct device *device, const struct analysis_request *request,
                       clroof_error *error)
{
    struct study study = { device, device_options(device), request, request->roof };
    if (study.options->emit_dir && !folder_create(study.options->emit_dir, error))
        return NULL;
    json_t *entry = run_steps(&study, error) ? json_incref(study.entry) : NULL;
    study_close(&study);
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
        root = result_start("analyze", device_facts(device));
        put(root, "roof", json_incref(roof));
        json_array_append_new(put_list(root, "kernels"), entry);
    }
    json_decref(roof);
    device_close(device);
    return result_wrap(root, error);
}
