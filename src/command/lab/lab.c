/* Climbing a lab's ladder. */
#include "clroof/lab.h"

#include <unistd.h>

#include "base/cancel.h"
#include "base/progress.h"
#include "command/analyze/analyze.h"
#include "command/lab/catalogue.h"
#include "command/lab/entry.h"
#include "device/roof/roof.h"
#include "device/timer.h"

/* Marks the steps that `word` names, by their series, their name in it, or both. */
static bool choose_by(const struct lab *lab, const char *word, bool *chosen, clroof_error *error)
{
    bool found = false;
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < lab->step_count; i++) {
        const char *name = lab->steps[i].name;
        g_auto(GStrv) halves = g_strsplit(name, "/", 2);
        g_string_append_printf(names, "%s%s", i ? ", " : "", name);
        if (g_str_equal(word, name) || g_strv_contains((const char *const *)halves, word))
            found = chosen[i] = true;
    }
    return found ||
           fail(error, CLROOF_INPUT, "%s has no step `%s`; it has %s", lab->name, word, names->str);
}

/* Marks the steps that the comma-separated `list` names. */
static bool choose(const struct lab *lab, const char *list, bool *chosen, clroof_error *error)
{
    g_auto(GStrv) words = g_strsplit(list, ",", -1);
    for (char **word = words; *word; word++)
        if (!choose_by(lab, *word, chosen, error))
            return false;
    return *words || choose_by(lab, "", chosen, error);
}

static bool check_folder(const struct lab *lab, const char *folder, clroof_error *error)
{
    g_autofree char *path = g_build_filename(folder, lab->name, NULL);
    return access(path, X_OK) == 0 ||
           fail(error, CLROOF_INPUT,
                "%s has no folder `%s`; give the one that the lab was exported to", folder,
                lab->name);
}

/* False when a launch file is at fault, which is the user's to mend before anything else. */
static bool take_step(struct lab_session *session, const struct step_spec *spec,
                      clroof_error *error)
{
    struct step step;
    progress(device_options(session->device), "%s: %s", session->lab->name, spec->name);
    step_start(&step, session, spec);
    if (!step.failed && !device_alive(session->device))
        step_require(&step, device_restart(session->device, &step.error));
    spec->run(&step);
    bool valid = !(step.failed && !step.skipped && step.error.status == CLROOF_INPUT &&
                   session->settings.folder);
    if (valid)
        step_record(&step);
    else
        error_set(error, CLROOF_INPUT, "%s: %s", spec->name, step.error.message);
    step_free(&step);
    return valid;
}

static bool begin(struct lab_session *session, clroof_error *error)
{
    const struct lab *lab = session->lab;
    clroof_result *result = session->result;
    result->device = RECORD_COPY(&result->arena, device_facts, device_facts(session->device));
    /* A size that cannot run is refused before the roof is measured. */
    if (!lab_size(lab, session->settings.size, result->device, NULL, error))
        return false;
    if (!device_options(session->device)->no_timing) {
        result->roof = roof_obtain(session->device, &result->arena, error);
        if (!result->roof)
            return false;
    }
    session->size = lab_size(lab, session->settings.size, result->device, result->roof, error);
    struct lab_summary summary = { .name = lab->name,
                                   .title = lab->title,
                                   .size_means = lab->size_means,
                                   .error_means = lab->error_means,
                                   .size = (double)session->size };
    result->lab.lab = arena_copy(&result->arena, &summary, 1, sizeof summary);
    return session->size > 0;
}

/* Once the call is cancelled, the step under way and all later ones are skipped. The lab fails only
 * if none had ended by then. */
static bool take_or_skip(struct lab_session *session, const struct step_spec *spec,
                         clroof_error *error)
{
    const clroof_cancel *cancel = device_options(session->device)->cancel;
    clroof_result *result = session->result;
    struct lab_summary *summary = result->lab.lab;
    size_t ended = result->kernels.count, skipped = summary->skipped.count;
    bool valid = !cancelled(cancel, error) && take_step(session, spec, error);
    if (!cancelled(cancel, error))
        return valid;
    result->kernels.count = ended;
    summary->skipped.count = skipped;
    LIST_ADD(&result->arena, &summary->skipped,
             { spec->name, arena_string(&result->arena, error->message) });
    return ended > 0;
}

/* `chosen` is NULL for every step. */
static bool climb(struct lab_session *session, const bool *chosen, clroof_error *error)
{
    for (size_t i = 0; i < session->lab->step_count; i++)
        if ((!chosen || chosen[i]) && !take_or_skip(session, &session->lab->steps[i], error))
            return false;
    clroof_result *result = session->result;
    string_list *notes = &result->lab.lab->notes;
    if (timer_doubt(session->device))
        list_printf(&result->arena, notes, "times are by the host's clock: %s",
                    timer_doubt(session->device));
    if (result->roof && result->roof->busy)
        list_printf(&result->arena, notes,
                    "the roof was measured beside other programs, so shares of it may be too high");
    return true;
}

clroof_result *clroof_lab(const char *name, const clroof_lab_settings *settings,
                          const clroof_options *options, clroof_error *error)
{
    struct lab_session session = { .lab = lab_named(name, error) };
    if (!session.lab)
        return NULL;
    if (settings)
        session.settings = *settings;
    const char *steps = session.settings.steps, *folder = session.settings.folder;
    g_autofree bool *chosen = steps ? g_new0(bool, session.lab->step_count) : NULL;
    if ((steps && !choose(session.lab, steps, chosen, error)) ||
        (folder && !check_folder(session.lab, folder, error)) ||
        (options && !analysis_check_options(options, error)))
        return NULL;
    session.device = device_open(options, error);
    session.result = result_new(MADE_BY_LAB);
    if (!session.device || !begin(&session, error) || !climb(&session, chosen, error))
        g_clear_pointer(&session.result, clroof_result_free);
    builds_forget(&session.builds);
    arena_free(&session.arena);
    device_close(session.device);
    return session.result;
}
