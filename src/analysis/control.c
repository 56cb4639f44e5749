/* Is the rewrite faithful? The control variant must write what the original writes. */
#include "analysis/outputs.h"
#include "analysis/study.h"
#include "base/progress.h"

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

/* A few differing values, as when a multiply and an add are fused differently at the edge of a
 * decision, leave the counts good. Many do not. */
static void explain_mismatch(struct study *study, const json_t *comparison)
{
    double differing = 0, values = 0;
    const char *name = "";
    size_t i;
    const json_t *buffer;
    json_array_foreach (get(comparison, "buffers"), i, buffer) {
        name = differing == 0 ? get_string(buffer, "name") : name;
        differing += get_number(buffer, "differing");
        values += get_number(buffer, "values");
    }
    char reason[300];
    snprintf(reason, sizeof reason,
             "the rewritten kernel's output differs from the original's in %.0f of %.0f values, "
             "first in `%s`",
             differing, values, name);
    if (differing <= values / 1000)
        study_note(study, "Counts may be slightly off: %s.", reason);
    else
        study_give_up_rewriting(study, reason);
}

static bool compare_control(struct study *study, handle original, handle control,
                            const struct outputs *expected, clroof_error *error)
{
    json_t *verdict = get(study->entry, "variants.control");
    json_t *comparison = compare_run(study, control, expected, error);
    if (!comparison)
        return false;
    bool matches = get_flag(comparison, "matches");
    json_t *repeat = matches ? NULL : compare_run(study, original, expected, error);
    put_flag(verdict, "identical", get_flag(comparison, "identical"));
    if (matches || get_flag(repeat, "matches"))
        put_flag(verdict, "matches", matches);
    if (get_flag(repeat, "matches"))
        explain_mismatch(study, comparison);
    else if (repeat)
        study_note(study, "The kernel's output changes from run to run, so the rewrite could not "
                          "be checked. If no atomics explain that, look for a race.");
    bool compared = matches || repeat;
    json_decref(repeat);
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
    bool compared = compare_control(study, original, study->control, expected, error);
    outputs_free(expected);
    if (!compared && error->status == CLROOF_SYSTEM)
        return false;
    if (!compared)
        study_give_up_rewriting(study, error->message);
    return study_recover(study, error);
}
