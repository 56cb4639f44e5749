/* `clroof profile` in order: check what was asked, run the program, sum up, replay. Once the
 * program has run, a failure costs only its own part of the result. */
#include "clroof/profile.h"

#include <errno.h>
#include <fnmatch.h>
#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/progress.h"
#include "base/text.h"
#include "command/profile/replay.h"
#include "command/profile/summary.h"
#include "result/result.h"

struct session {
    clroof_profile_options settings;
    struct workspace workspace;
    struct injection injection;
    struct outcome outcome;
    struct recording recording;
    struct tally tally;
    struct replayer replayer;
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
    char *folder = path_folder(path);
    bool writable = folder && access(exists ? path : folder, W_OK) == 0;
    if (!writable)
        error_set(error, CLROOF_INPUT, "cannot write %s: %s", path, strerror(errno));
    free(folder);
    return writable;
}

/* The program may run for hours, so slips are looked for first. */
static bool check_request(struct session *session, clroof_error *error)
{
    const clroof_profile_options *settings = &session->settings;
    const clroof_options *options = &session->replayer.options;
    if (options->roof_file && access(options->roof_file, R_OK) != 0)
        return fail(error, CLROOF_INPUT, "cannot read %s: %s", options->roof_file, strerror(errno));
    bool found = !options->device || replayer_open(&session->replayer, NULL, error);
    /* An open context would hold memory that the program may need. */
    replayer_close(&session->replayer);
    return found && (!settings->trace_file || can_write(settings->trace_file, false, error)) &&
           (!settings->save_dir || can_write(settings->save_dir, true, error));
}

static bool run(struct session *session, const char *const *command, clroof_error *error)
{
    char *program = program_find(command[0], error);
    bool ran = program && check_request(session, error) &&
               workspace_open(&session->workspace, &session->settings, error) &&
               injection_plan(&session->injection, program, session->workspace.folder, error) &&
               program_run(program, command, session->injection.settings,
                           session->settings.divert_output, &session->outcome, error);
    free(program);
    return ran;
}

static void explain_silence(const struct session *session, json_t *application)
{
    const struct injection *injection = &session->injection;
    if (session->workspace.control->loaded)
        put_note(application,
                 "The program used OpenCL but launched no kernel. It may have found no device "
                 "that it accepts (see `clroof devices`), failed to build its kernels, or "
                 "need an option to turn OpenCL on.");
    else if (same(injection->method, "preload"))
        put_note(application,
                 "No OpenCL call was seen. The program may not use OpenCL. If it does, it "
                 "looks its functions up at run time, which needs a loader with layers, and "
                 "%s has none: install ocl-icd-libopencl1.",
                 injection->loader);
    else
        put_note(application,
                 "No OpenCL call was seen. The program may not use OpenCL without an option, "
                 "or may have found no driver (see `clroof devices`). Or it brings a loader "
                 "of its own that ignores layers (then set LD_PRELOAD to ocl-icd's "
                 "libOpenCL.so.1), clears its environment, or is set-user-ID.");
}

static void add_notes(const struct session *session, json_t *application)
{
    const struct tally *tally = &session->tally;
    int failure = session->workspace.control->failure;
    if (session->outcome.signal)
        put_note(application,
                 "The program was ended by signal %d (%s); this is what it did "
                 "until then.",
                 session->outcome.signal, strsignal(session->outcome.signal));
    if (failure)
        put_note(application,
                 "Recording stopped early (%s), and the program went on without it: these "
                 "figures are incomplete. Make room in $TMPDIR.",
                 strerror(failure));
    else if (!tally->kinds[COMMAND_KERNEL].count)
        explain_silence(session, application);
    if (tally->estimated)
        put_note(application,
                 "The times of %llu short launches are estimates from a sample of their like, "
                 "since timing each would have slowed the program.",
                 (unsigned long long)tally->estimated);
    if (tally->unfinished)
        put_note(application,
                 "Launches that were not seen to end have no time: %llu, the first of `%s`.",
                 (unsigned long long)tally->unfinished, tally->first_unfinished);
    if (tally->untimed > tally->unfinished)
        put_note(application,
                 "%llu launches have no time: they failed, or the driver's event times are "
                 "missing or disagree with the host's clock. Kernels without a time are "
                 "ranked by their work-items.",
                 (unsigned long long)(tally->untimed - tally->unfinished));
}

static json_t *start_application(const struct session *session, const char *const *command)
{
    json_t *application = json_object();
    for (; *command; command++)
        json_array_append_new(put_list(application, "command"), json_text(*command));
    int signal = session->outcome.signal;
    put_integer(application, "exit_status", session->outcome.status);
    put(application, "signal", signal ? json_integer(signal) : NULL);
    put_string(application, "method", session->injection.method);
    put_list(application, "notes");
    return application;
}

static bool sum_up(struct session *session, json_t *application, clroof_error *error)
{
    struct recording *recording = &session->recording;
    if (!recording_open(recording, session->workspace.folder, session->outcome.started,
                        session->outcome.ended, error) ||
        !tally_events(&session->tally, recording, error))
        return false;
    session->tally.incomplete = session->workspace.control->failure != 0;
    if (!parts_divide(&session->tally, recording, application, error))
        return false;
    put_integer(application, "processes", (int64_t)recording->logs.count);
    add_notes(session, application);
    json_t *timeline = timeline_json(recording, error);
    if (!timeline)
        return false;
    put(application, "timeline", timeline);
    const char *trace = session->settings.trace_file;
    if (trace && !timeline_write_trace(recording, trace, error))
        put_note(application, "The trace is incomplete: %s.", error->message);
    return true;
}

static int by_weight(const void *a, const void *b)
{
    const struct profiled *x = *(struct profiled *const *)a, *y = *(struct profiled *const *)b;
    if (x->total_s != y->total_s)
        return x->total_s < y->total_s ? 1 : -1;
    if (x->items != y->items)
        return x->items < y->items ? 1 : -1;
    return x->index < y->index ? -1 : 1;
}

/* The result is about the device of the top kernel, unless the user chose another. */
static json_t *start_result(struct session *session, json_t *application)
{
    struct recording *recording = &session->recording;
    struct replayer *replayer = &session->replayer;
    const struct track *track = recording->kernels.count      ? kernel_at(recording, 0)->track
                                : recording->tracks.count > 1 ? track_at(recording, 1)
                                                              : NULL;
    if (!track)
        return result_start("profile", NULL);
    clroof_error error;
    if (!replayer_open(replayer, track, &error)) {
        put_note(application, "No ceilings were measured: %s.", error.message);
        json_t *root = result_start("profile", NULL);
        put(root, "device",
            json_pack("{so so sn}", "name", json_text(track->device), "platform",
                      json_text(track->platform), "driver"));
        return root;
    }
    const json_t *facts = device_facts_json(replayer->device);
    json_t *root = result_start("profile", facts);
    const json_t *roof = replayer_roof(replayer, application);
    put(root, "roof", json_deep_copy(roof));
    if (same(track->device, get_string(facts, "name")) && !replayer->options.roof_file) {
        session->tally.peaks[0] = fmax(get_number(roof, "transfers.pinned.to_device.rate"),
                                       get_number(roof, "transfers.pageable.to_device.rate"));
        session->tally.peaks[1] = fmax(get_number(roof, "transfers.pinned.from_device.rate"),
                                       get_number(roof, "transfers.pageable.from_device.rate"));
    }
    return root;
}

static void add_kernels(struct session *session, json_t *kernels, json_t *application)
{
    unsigned top = session->settings.top, rank = 0, replayed = 0;
    bool matched = false;
    for (size_t i = 0; i < session->recording.kernels.count; i++) {
        struct profiled *kernel = kernel_at(&session->recording, i);
        json_t *entry = tally_kernel(&session->tally, kernel);
        json_array_append_new(kernels, entry);
        bool chosen = fnmatch(session->settings.kernel, kernel->name, 0) == 0;
        matched |= chosen;
        /* One without source or data is explained, and leaves its place to the next. */
        bool eligible = chosen && kernel->origin == ORIGIN_SOURCE, copied = has_copy(kernel);
        if (kernel->origin != ORIGIN_SOURCE || (eligible && (copied ? replayed : rank) < top))
            replay_kernel(&session->replayer, kernel, entry);
        rank += eligible;
        replayed += eligible && copied;
    }
    if (!matched && session->recording.kernels.count)
        put_note(application, "No kernel is called `%s`, so none was analysed.",
                 session->settings.kernel);
}

static json_t *report(struct session *session, const char *const *command)
{
    clroof_error error;
    struct list *kernels = &session->recording.kernels;
    json_t *application = start_application(session, command), *root;
    progress(&session->replayer.options, "reading the recording");
    if (sum_up(session, application, &error)) {
        /* This ends the use of the kernels' indices. */
        if (kernels->count)
            qsort(kernels->items, kernels->count, sizeof(struct profiled *), by_weight);
        root = start_result(session, application);
        tally_json(&session->tally, application);
        judge_application(&session->tally, application);
        add_kernels(session, get(root, "kernels"), application);
    } else {
        root = result_start("profile", NULL);
        put_note(application, "The profile is lost: %s.", error.message);
        put(application, "verdict",
            json_pack("{ss sn ss}", "bound", "unknown", "share", "reason", "there is no profile"));
    }
    put(root, "application", application);
    return root;
}

clroof_result *clroof_profile(const char *const *command, const clroof_profile_options *settings,
                              const clroof_options *options, clroof_error *error)
{
    if (!command || !command[0]) {
        error_set(error, CLROOF_INPUT, "there is no program to profile");
        return NULL;
    }
    struct session session = { settings ? *settings : (clroof_profile_options){ 0 } };
    clroof_profile_options *own = &session.settings;
    own->top = own->summary_only ? 0 : own->top ? own->top : 3;
    own->kernel = own->kernel ? own->kernel : "*";
    own->max_disk_bytes = own->max_disk_bytes ? own->max_disk_bytes : 4000000000;
    session.replayer =
        (struct replayer){ own, &session.workspace, options ? *options : (clroof_options){ 0 } };

    json_t *root = run(&session, command, error) ? report(&session, command) : NULL;
    replayer_close(&session.replayer);
    recording_free(&session.recording);
    injection_free(&session.injection);
    workspace_close(&session.workspace);
    return result_wrap(root, error);
}
