/* Is the rewrite faithful? The control variant must write what the original writes. */
#include "base/progress.h"
#include "command/analyze/study.h"
#include "run/outputs.h"

static bool launch_afresh(struct study *study, handle call, clroof_error *error)
{
    return call && arguments_restore(&study->arguments, error) &&
           device_launch(study->device, call, 1, error);
}

static json_t *compare_run(struct study *study, handle call, const struct outputs *expected,
                           clroof_error *error)
{
    return launch_afresh(study, call, error)
               ? outputs_compare(expected, &study->arguments, NULL, error)
               : NULL;
}

static double total_of(const json_t *comparison, const char *key)
{
    double total = 0;
    for (size_t i = 0; i < json_array_size(get(comparison, "buffers")); i++)
        total += get_number(json_array_get(get(comparison, "buffers"), i), key);
    return total;
}

/* How many of the control's outputs change with what it puts in uninitialised variables. */
static double undefined_outputs(struct study *study, clroof_error *error)
{
    struct outputs *quiet =
        launch_afresh(study, study->control, error) ? outputs_save(&study->arguments, error) : NULL;
    handle loud = quiet ? study_build(study, "control", "control-undefined",
                                      json_pack("{sb}", "loud_undefined", true), NULL, error)
                        : 0;
    json_t *comparison =
        loud ? compare_run(study, study_bind(study, loud, NULL, 0, error), quiet, error) : NULL;
    double differing = total_of(comparison, "differing");
    json_decref(comparison);
    outputs_free(quiet);
    return differing;
}

/* A few differing values, as when a multiply and an add are fused differently at the edge of a
 * decision, leave the counts good. Many do not. */
static void report_mismatch(struct study *study, const json_t *comparison)
{
    const json_t *buffer = NULL;
    for (size_t i = json_array_size(get(comparison, "buffers")); i-- > 0;)
        if (get_number(json_array_get(get(comparison, "buffers"), i), "differing") > 0)
            buffer = json_array_get(get(comparison, "buffers"), i);
    double differing = total_of(comparison, "differing"), values = total_of(comparison, "values");
    char reason[300];
    snprintf(reason, sizeof reason,
             "the rewritten kernel's output differs from the original's in %.0f of %.0f values, "
             "first in `%s` at index %.0f",
             differing, values, get_string(buffer, "name"), get_number(buffer, "first.0.index"));
    put_flag(get(study->entry, "variants.control"), "matches", false);
    if (differing <= values / 1000)
        put_note(study->entry, "Counts may be slightly off: %s.", reason);
    else
        study_give_up_rewriting(study, reason);
}

/* A kernel whose own output is not settled leaves "matches" unknown. */
static bool explain_mismatch(struct study *study, handle original, const struct outputs *expected,
                             const json_t *comparison, clroof_error *error)
{
    json_t *repeat = compare_run(study, original, expected, error);
    if (!repeat)
        return false;
    if (!get_flag(repeat, "matches"))
        put_note(study->entry,
                 "The kernel's output changes from run to run, so the rewrite could not "
                 "be checked. If no atomics explain that, look for a race.");
    else if (undefined_outputs(study, error) >= total_of(comparison, "differing"))
        put_note(study->entry,
                 "Some of the kernel's output comes from variables or vector lanes that "
                 "it never sets, so the rewrite could not be checked in full.");
    else
        report_mismatch(study, comparison);
    json_decref(repeat);
    return true;
}

static bool compare_control(struct study *study, handle original, const struct outputs *expected,
                            clroof_error *error)
{
    json_t *control = get(study->entry, "variants.control");
    json_t *comparison = compare_run(study, study->control, expected, error);
    if (!comparison)
        return false;
    bool matches = get_flag(comparison, "matches");
    put_flag(control, "identical", get_flag(comparison, "identical"));
    if (matches)
        put_flag(control, "matches", true);
    bool compared = matches || explain_mismatch(study, original, expected, comparison, error);
    json_decref(comparison);
    return compared;
}

bool check_control(struct study *study, clroof_error *error)
{
    const struct analysis_request *request = study->request;
    progress(study->options, "running the kernel");
    handle original = study_bind(study, study->original, NULL, 0, error);
    if (!original || !device_launch(study->device, original, 1, error) ||
        (request->inspect && !request->inspect(request->context, &study->arguments, error)))
        return false;
    if (!study->rewriter)
        return true;
    struct outputs *expected = outputs_save(&study->arguments, error);
    if (!expected)
        return false;
    handle program = study_build(study, "control", NULL, NULL, NULL, error);
    study->control = program ? study_bind(study, program, NULL, 0, error) : 0;
    bool compared = compare_control(study, original, expected, error);
    outputs_free(expected);
    if (!compared && error->status == CLROOF_SYSTEM)
        return false;
    if (!compared && study->rewriter)
        study_give_up_rewriting(study, error->message);
    return study_recover(study, error);
}
