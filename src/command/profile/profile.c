/* `clroof profile` in order: check what was asked, run the program, sum up, replay. Once the
 * program has run, a failure costs only its own part of the result. */
#include "clroof/profile.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/progress.h"
#include "base/text.h"
#include "command/profile/advice.h"
#include "command/profile/injection.h"
#include "command/profile/parts.h"
#include "command/profile/process.h"
#include "command/profile/relaunch.h"
#include "command/profile/timeline.h"
#include "result/result.h"

struct session {
    clroof_profile_options settings;
    clroof_result *result;
    struct workspace workspace;
    struct injection injection;
    struct outcome outcome;
    struct recording recording;
    struct tally tally;
    struct relauncher relauncher;
};

static bool can_write(const char *path, bool is_folder, clroof_error *error)
{
    struct stat facts;
    bool exists = stat(path, &facts) == 0;
    if (!*path)
        return fail(error, CLROOF_INPUT, "a path to write to is empty");
    if (exists && S_ISDIR(facts.st_mode) != is_folder)
        return fail(error, CLROOF_INPUT, "%s is %s folder", path, is_folder ? "not a" : "a");
    if (is_folder && !exists)
        return folder_create(path, error);
    g_autofree char *folder = g_path_get_dirname(path);
    return access(exists ? path : folder, W_OK) == 0 ||
           fail(error, CLROOF_INPUT, "cannot write %s: %s", path, strerror(errno));
}

/* The program may run for hours, so slips are looked for first. */
static bool check_request(struct session *session, clroof_error *error)
{
    const clroof_profile_options *settings = &session->settings;
    const clroof_options *options = &session->relauncher.options;
    if (options->roof_file && access(options->roof_file, R_OK) != 0)
        return fail(error, CLROOF_INPUT, "cannot read %s: %s", options->roof_file, strerror(errno));
    bool found = !options->device || relauncher_open(&session->relauncher, NULL, error);
    /* An open context would hold memory that the program may need. */
    relauncher_close(&session->relauncher);
    return found && (!settings->trace_file || can_write(settings->trace_file, false, error)) &&
           (!settings->save_dir || can_write(settings->save_dir, true, error));
}

static bool record_program(struct session *session, const char *const *command, clroof_error *error)
{
    g_autofree char *program = process_find(command[0], error);
    return program && check_request(session, error) &&
           workspace_open(&session->workspace, &session->settings, error) &&
           injection_plan(&session->injection, program, session->workspace.folder, error) &&
           process_run(program, command, session->injection.environment,
                       session->settings.divert_output, &session->outcome, error);
}

static const char *explain_silence(const struct session *session)
{
    if (session->workspace.control->loaded)
        return "The program used OpenCL but launched no kernel. It may have found no device that "
               "it accepts (see `clroof devices`), failed to build its kernels, or need an option "
               "to turn OpenCL on.";
    if (session->injection.method == METHOD_PRELOAD)
        return arena_printf(
            &session->result->arena,
            "No OpenCL call was seen. The program may not use OpenCL. If it does, it "
            "looks its functions up at run time, which needs a loader with layers, and "
            "%s has none: install ocl-icd-libopencl1.",
            session->injection.loader);
    return "No OpenCL call was seen. The program may not use OpenCL without an option, or may have "
           "found no driver (see `clroof devices`). Or it brings a loader of its own that ignores "
           "layers (then set LD_PRELOAD to ocl-icd's libOpenCL.so.1), clears its environment, or "
           "is set-user-ID.";
}

static void note_doubts(const struct session *session, string_list *notes)
{
    struct arena *arena = &session->result->arena;
    const struct tally *tally = &session->tally;
    int signal = session->outcome.signal;
    if (signal)
        list_printf(arena, notes,
                    "The program was ended by signal %d (%s); this is what it did until then.",
                    signal, strsignal(signal));
    if (tally->incomplete)
        list_printf(arena, notes,
                    "Recording stopped early (%s), and the program went on without it: these "
                    "figures are incomplete. Make room in $TMPDIR.",
                    strerror(session->workspace.control->failure));
    else if (!tally->kinds[EVENT_KERNEL].count)
        LIST_ADD(arena, notes, explain_silence(session));
    if (tally->estimated)
        list_printf(arena, notes,
                    "The times of %" PRIu64
                    " short launches are estimates from a sample of their like, "
                    "since timing each would have slowed the program.",
                    tally->estimated);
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
    struct recording *recording = &session->recording;
    if (!recording_open(recording, session->workspace.folder, session->outcome.started,
                        session->outcome.ended, &session->result->arena, error) ||
        !tally_events(&session->tally, recording, error))
        return false;
    session->tally.incomplete = session->workspace.control->failure != 0;
    application->processes = (double)recording->logs.count;
    note_doubts(session, &application->notes);
    return parts_divide(recording, &session->tally, application, error) &&
           timeline_make(recording, &application->timeline, error);
}

/* The result is about the device of the top kernel, unless the user chose another. Returns its
 * roof if the program's transfers can be held against that. */
static const struct roof *describe_device(struct session *session, string_list *notes)
{
    const struct recording *recording = &session->recording;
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

static void sum_up(struct session *session, const char *const *command)
{
    struct arena *arena = &session->result->arena;
    struct application *application = session->result->application = RECORD_NEW(arena, application);
    string_list *notes = &application->notes;
    for (; *command; command++)
        LIST_ADD(arena, &application->command, arena_string(arena, *command));
    application->exit_status = session->outcome.status;
    application->signal = session->outcome.signal ? (double)session->outcome.signal : NAN;
    application->method = session->injection.method;

    clroof_error error;
    progress(&session->relauncher.options, "reading the recording");
    if (!read_recording(session, application, &error)) {
        list_printf(arena, notes, "The profile is lost: %s.", error.message);
        application->verdict.reason = "there is no profile";
        return;
    }
    const char *trace = session->settings.trace_file;
    if (trace && !timeline_export(&session->recording, trace, &error))
        list_printf(arena, notes, "The trace is incomplete: %s.", error.message);
    tally_application(&session->tally, describe_device(session, notes), application, arena);
    advise(&session->tally, application, arena);
    kernel_list *kernels = &session->result->kernels;
    LIST_EACH (kernel, &session->recording.kernels)
        LIST_ADD(arena, kernels, *tally_kernel(&session->tally, *kernel, arena));
    relaunch_top(&session->relauncher, &session->recording, kernels->items, notes);
}

clroof_result *clroof_profile(const char *const *command, const clroof_profile_options *settings,
                              const clroof_options *options, clroof_error *error)
{
    if (!command || !command[0]) {
        error_set(error, CLROOF_INPUT, "there is no program to profile");
        return NULL;
    }
    struct session session = { settings ? *settings : (clroof_profile_options){ 0 },
                               result_new(MADE_BY_PROFILE) };
    clroof_profile_options *own = &session.settings;
    own->top = own->summary_only ? 0 : own->top ? own->top : 3;
    own->kernel = own->kernel ? own->kernel : "*";
    own->max_disk_bytes = own->max_disk_bytes ? own->max_disk_bytes : 4000000000;
    session.relauncher =
        (struct relauncher){ &session.workspace, own, options ? *options : (clroof_options){ 0 },
                             &session.result->arena };

    bool ran = record_program(&session, command, error);
    if (ran)
        sum_up(&session, command);
    relauncher_close(&session.relauncher);
    injection_free(&session.injection);
    workspace_close(&session.workspace);
    if (!ran)
        g_clear_pointer(&session.result, clroof_result_free);
    return session.result;
}
