/* Climbing a lab's ladder. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/progress.h"
#include "command/lab/step.h"
#include "device/roof/roof.h"
#include "device/timer.h"
#include "result/result.h"

struct full_name {
    char s[64];
};

static struct full_name name_of(const struct rung *rung)
{
    struct full_name name;
    snprintf(name.s, sizeof name.s, "%s%s%s", rung->series ? rung->series : "",
             rung->series ? "/" : "", rung->name);
    return name;
}

static bool is_word(const char *name, const char *word, size_t length)
{
    return name && strlen(name) == length && strncmp(name, word, length) == 0;
}

/* Whether the word at the start of the comma-separated `list` names the rung or its series. */
static bool first_names(const char *list, const struct rung *rung)
{
    size_t length = strcspn(list, ",");
    struct full_name name = name_of(rung);
    return is_word(name.s, list, length) || is_word(rung->name, list, length) ||
           is_word(rung->series, list, length);
}

static const char *rest_of(const char *list)
{
    const char *comma = strchr(list, ',');
    return comma ? comma + 1 : NULL;
}

static bool is_chosen(const struct rung *rung, const char *list)
{
    bool chosen = !list;
    for (; list; list = rest_of(list))
        chosen = chosen || first_names(list, rung);
    return chosen;
}

static bool check_steps(const struct lab *lab, const char *list, clroof_error *error)
{
    for (; list; list = rest_of(list)) {
        struct text names = { 0 };
        size_t i = 0;
        for (; i < lab->rung_count && !first_names(list, &lab->rungs[i]); i++)
            text_printf(&names, "%s%s", i ? ", " : "", name_of(&lab->rungs[i]).s);
        if (i == lab->rung_count)
            error_set(error, CLROOF_INPUT, "%s has no step `%.*s`; it has %s", lab->name,
                      (int)strcspn(list, ","), list, text_view(&names));
        text_free(&names);
        if (i == lab->rung_count)
            return false;
    }
    return true;
}

static bool check_folder(const struct lab *lab, const char *folder, clroof_error *error)
{
    char *path = folder ? path_join(folder, lab->name) : NULL;
    bool there = !folder || (path && access(path, X_OK) == 0);
    free(path);
    return there || fail(error, CLROOF_INPUT,
                         "%s has no folder `%s`; give the one that the lab was exported to", folder,
                         lab->name);
}

static void record(struct step *step)
{
    json_t *root = step->session->root;
    json_t *entry = step->skipped ? append_object(get(root, "lab.skipped")) : step_measure(step);
    put_string(entry, "name", name_of(step->rung).s);
    if (step->skipped) {
        put_string(entry, "reason", step->error.message);
        return;
    }
    lab_judge(entry, root, step->rung->baseline,
              step->footprint_bytes > 0 ? step->footprint_bytes : step->bytes);
    json_array_append_new(get(root, "kernels"), entry);
}

/* False when a launch file is at fault, which is the user's to mend before anything else. */
static bool climb(struct session *session, const struct rung *rung, clroof_error *error)
{
    struct step step;
    progress(device_options(session->device), "%s: %s", session->lab->name, name_of(rung).s);
    step_start(&step, session, rung);
    if (!step.failed && !device_alive(session->device))
        step_require(&step, device_restart(session->device, &step.error));
    rung->run(&step);
    bool valid = !(step.failed && !step.skipped && step.error.status == CLROOF_INPUT &&
                   session->settings.folder);
    if (valid)
        record(&step);
    else
        error_set(error, CLROOF_INPUT, "%s: %s", name_of(rung).s, step.error.message);
    step_free(&step);
    return valid;
}

static bool begin(struct session *session, clroof_error *error)
{
    const struct lab *lab = session->lab;
    const json_t *facts = device_facts_json(session->device);
    session->root = result_start("lab", facts);
    /* A size that cannot run is refused before the roof is measured. */
    if (!lab_size(lab, session->settings.size, facts, NULL, error))
        return false;
    json_t *roof = NULL;
    if (!device_options(session->device)->no_timing) {
        roof = roof_get(session->device, error);
        if (!roof)
            return false;
        put(session->root, "roof", roof);
    }
    session->size = lab_size(lab, session->settings.size, facts, roof, error);
    put(session->root, "lab",
        json_pack("{ss ss sI ss ss s[] s[]}", "name", lab->name, "title", lab->title, "size",
                  (json_int_t)session->size, "size_means", lab->size_means, "error_means",
                  lab->error_means, "skipped", "notes"));
    return session->size > 0;
}

static bool run_lab(struct session *session, clroof_error *error)
{
    const struct lab *lab = session->lab;
    if (!begin(session, error))
        return false;
    for (size_t i = 0; i < lab->rung_count; i++)
        if (is_chosen(&lab->rungs[i], session->settings.steps) &&
            !climb(session, &lab->rungs[i], error))
            return false;
    json_t *notes = get(session->root, "lab.notes");
    if (timer_doubt(session->device))
        json_array_append_new(
            notes, json_sprintf("times are by the host's clock: %s", timer_doubt(session->device)));
    if (get_flag(session->root, "roof.busy"))
        json_array_append_new(notes, json_string("the roof was measured beside other programs, so "
                                                 "shares of it may be too high"));
    return true;
}

clroof_result *clroof_lab(const char *name, const clroof_lab_settings *settings,
                          const clroof_options *options, clroof_error *error)
{
    struct session session = { .lab = lab_named(name, error) };
    if (settings)
        session.settings = *settings;
    if (session.lab && check_steps(session.lab, session.settings.steps, error) &&
        check_folder(session.lab, session.settings.folder, error))
        session.device = device_open(options, error);
    if (session.device && !run_lab(&session, error)) {
        json_decref(session.root);
        session.root = NULL;
    }
    free(session.reference);
    device_close(session.device);
    return result_wrap(session.root, error);
}
