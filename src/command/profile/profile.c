/* `clroof profile` in order: check what was asked, run the program, sum up, replay. Once the
 * program has run, a failure costs only its own part of the result. */
#include "clroof/profile.h"

#include <inttypes.h>

#include "base/file.h"
#include "base/progress.h"
#include "base/text.h"
#include "base/units.h"
#include "command/analyze/analyze.h"
#include "command/profile/advice.h"
#include "command/profile/parts.h"
#include "command/profile/relaunch.h"
#include "command/profile/timeline.h"
#include "model/next.h"
#include "recording/excuses.h"
#include "result/result.h"

struct session {
    clroof_profile_options settings;
    clroof_result *result;
    struct recorder recorder;
    struct tally tally;
    struct relauncher relauncher;
};

static bool choose_target(struct session *session, clroof_error *error)
{
    clroof_result *result = session->result;
    if (!analysis_targets(&result->targets, &session->relauncher.options, &result->arena, error))
        return false;
    if (result->targets.count > 1)
        return fail(error, CLROOF_INPUT,
                    "a profile takes one target; keep its launches with --save, and give those to "
                    "`clroof analyze` with several");
    session->relauncher.target = result->targets.items;
    if (result->targets.count)
        list_printf(&result->arena, &result->notes,
                    "Verdicts, findings and each kernel's own report are modelled for %s. The "
                    "program's times, and so the kernels' ranks, are those of the run.",
                    result->targets.items->title);
    return true;
}

/* The program may run for hours, so slips are looked for first. */
static bool check_request(struct session *session, clroof_error *error)
{
    const clroof_profile_options *settings = &session->settings;
    const clroof_options *options = &session->relauncher.options;
    if (!choose_target(session, error) || !analysis_check_options(options, error))
        return false;
    bool found = !options->device || relauncher_open(&session->relauncher, NULL, error);
    /* An open context would hold memory that the program may need. */
    relauncher_close(&session->relauncher);
    return found && (!settings->trace_file || path_writable(settings->trace_file, false, error)) &&
           (!settings->save_dir || path_writable(settings->save_dir, true, error));
}

static bool record_program(struct session *session, const char *const *command, clroof_error *error)
{
    const clroof_profile_options *settings = &session->settings;
    struct copy_policy policy = { settings->kernel, settings->top, settings->launch,
                                  settings->max_disk_bytes };
    return check_request(session, error) &&
           recorder_run(&session->recorder, command, &policy, settings->divert_output,
                        session->relauncher.options.cancel, error);
}

static void note_doubts(const struct session *session, string_list *notes)
{
    struct arena *arena = &session->result->arena;
    const struct tally *tally = &session->tally;
    int signal = session->recorder.outcome.signal;
    if (signal)
        list_printf(arena, notes,
                    "The program was ended by signal %d (%s); this is what it did until then.",
                    signal, strsignal(signal));
    if (tally->incomplete)
        list_printf(arena, notes,
                    "Recording stopped early (%s), and the program went on without it: these "
                    "figures are incomplete. Make room in $TMPDIR.",
                    strerror(session->recorder.workspace.control->failure));
    else if (!tally->kinds[EVENT_KERNEL].count)
        LIST_ADD(arena, notes, excuse_silence(&session->recorder, arena));
    if (tally->estimated)
        list_printf(arena, notes,
                    "The times of %" PRIu64
                    " short launches are estimates from a sample of their like, "
                    "since timing each would have slowed the program.",
                    tally->estimated);
    LIST_EACH (kernel, &session->recorder.recording.kernels)
        if ((*kernel)->preparing_s > 0.05 * tally->kinds[EVENT_KERNEL].seconds)
            list_printf(arena, notes,
                        "A first launch of `%s` took over ten times as long as any later one. "
                        "Drivers compile then, so %s counts under builds. If that launch really "
                        "does more work, analyse it with --launch.",
                        (*kernel)->name, show_time((*kernel)->preparing_s).s);
    if (tally->unfinished)
        list_printf(arena, notes,
                    "Launches that were not seen to end have no time: %" PRIu64
                    ", the first of `%s`.",
                    tally->unfinished, tally->first_unfinished);
    if (tally->untimed > tally->unfinished)
        list_printf(arena, notes,
                    "%" PRIu64
                    " launches have no time: they failed, or the driver's event times are "
                    "missing or disagree with the host's clock. Kernels without a time are "
                    "ranked by their work-items.",
                    tally->untimed - tally->unfinished);
}

static bool read_recording(struct session *session, struct application *application,
                           clroof_error *error)
{
    struct recording *recording = &session->recorder.recording;
    if (!recorder_read(&session->recorder, &session->result->arena, error) ||
        !tally_events(&session->tally, recording, error))
        return false;
    session->tally.incomplete = session->recorder.workspace.control->failure != 0;
    application->processes = (double)recording->logs.count;
    note_doubts(session, &application->notes);
    return parts_divide(recording, &session->tally, application, error) &&
           timeline_make(recording, &application->timeline, error);
}

/* Ceilings and replays take a while, in which the caller may be killed. */
static void offer_summary(const struct session *session)
{
    const clroof_profile_options *settings = &session->settings;
    if (!settings->on_summary)
        return;
    struct arena *arena = &session->result->arena;
    clroof_result early = *session->result;
    early.application = RECORD_COPY(arena, application, early.application);
    tally_application(&session->tally, NULL, early.application, arena);
    advise(&session->tally, early.application, arena);
    LIST_ADD(arena, &early.application->notes,
             "This summary was saved before any kernel was analysed.");
    settings->on_summary(settings->summary_context, &early);
}

/* The result is about the device of the top kernel, unless the user chose another. Returns its
 * roof if the program's transfers can be held against that. */
static const struct roof *describe_device(struct session *session, string_list *notes)
{
    const struct recording *recording = &session->recorder.recording;
    struct relauncher *relauncher = &session->relauncher;
    clroof_result *result = session->result;
    if (recording->tracks.count < 2)
        return NULL;
    const struct track *track =
        recording->kernels.count ? recording->kernels.items[0]->track : recording->tracks.items[1];
    clroof_error error;
    if (!relauncher_open(relauncher, track, &error)) {
        list_printf(&result->arena, notes, "No ceilings were measured: %s.", error.message);
        struct device_facts *named = RECORD_NEW(&result->arena, device_facts);
        named->name = track->device;
        named->platform = track->platform;
        result->device = named;
        return NULL;
    }
    result->device = RECORD_COPY(&result->arena, device_facts, device_facts(relauncher->device));
    result->roof = relauncher_roof(relauncher, notes);
    bool own = text_equal(track->device, result->device->name) && !relauncher->options.roof_file;
    return own ? result->roof : NULL;
}

/* Such moves are no commands, so the table of transfers would pass for their whole cost. */
static void note_unseen_moves(const clroof_result *result, string_list *notes, struct arena *arena)
{
    if (!result->device || result->device->type == DEVICE_CPU || result->device->unified_memory.yes)
        return;
    LIST_EACH (total, &result->application->memory) {
        if (total->kind == MEMORY_SHARED)
            LIST_ADD(arena, notes,
                     "Shared USM also moves on demand, when the other side touches it. That is no "
                     "transfer: it counts in the times of the kernels and the host. Device USM "
                     "with explicit copies shows the cost, and often lowers it.");
        if (total->kind == MEMORY_HOST)
            LIST_ADD(arena, notes,
                     "A kernel that is given host USM reaches it across the bus at every access, "
                     "which counts in its time. Copy data that is used again to device USM.");
    }
}

static void sum_up(struct session *session, const char *const *command)
{
    struct arena *arena = &session->result->arena;
    struct application *application = session->result->application = RECORD_NEW(arena, application);
    string_list *notes = &application->notes;
    for (; *command; command++)
        LIST_ADD(arena, &application->command, arena_string(arena, *command));
    application->exit_status = session->recorder.outcome.status;
    application->signal =
        session->recorder.outcome.signal ? (double)session->recorder.outcome.signal : NAN;
    application->method = session->recorder.injection.method;

    clroof_error error;
    progress(&session->relauncher.options, "reading the recording");
    if (!read_recording(session, application, &error)) {
        list_printf(arena, notes, "The profile is lost: %s.", error.message);
        application->verdict.reason = "there is no profile";
        return;
    }
    kernel_list *kernels = &session->result->kernels;
    LIST_EACH (kernel, &session->recorder.recording.kernels)
        LIST_ADD(arena, kernels, *tally_kernel(&session->tally, *kernel, arena));
    offer_summary(session);
    const char *trace = session->settings.trace_file;
    if (trace && !timeline_export(&session->recorder.recording, trace, &error))
        list_printf(arena, notes, "The trace is incomplete: %s.", error.message);
    tally_application(&session->tally, describe_device(session, notes), application, arena);
    note_unseen_moves(session->result, notes, arena);
    advise(&session->tally, application, arena);
    relaunch_top(&session->relauncher, &session->recorder.recording, kernels->items, notes);
    application->first_steps = first_steps_of(application, kernels, arena);
}

clroof_result *clroof_profile(const char *const *command, const clroof_profile_options *settings,
                              const clroof_options *options, clroof_error *error)
{
    struct session session = { settings ? *settings : (clroof_profile_options){ 0 },
                               result_new(MADE_BY_PROFILE) };
    clroof_profile_options *own = &session.settings;
    own->top = own->summary_only ? 0 : own->top ? own->top : 3;
    own->kernel = own->kernel ? own->kernel : "*";
    session.relauncher =
        (struct relauncher){ &session.recorder.workspace, own,
                             options ? *options : (clroof_options){ 0 }, &session.result->arena };
    /* The program got away with it, and its owner still wants the analysis. */
    if (!session.relauncher.options.margin_bytes)
        session.relauncher.options.margin_bytes = 64 << 10;

    bool ran = record_program(&session, command, error);
    if (ran)
        sum_up(&session, command);
    relauncher_close(&session.relauncher);
    recorder_close(&session.recorder);
    if (!ran)
        g_clear_pointer(&session.result, clroof_result_free);
    return session.result;
}
