/* `clroof check -- PROGRAM`: the program runs once, untouched, while the capture layer copies the
 * arguments of its launches. Each copy then becomes a launch file, and is checked as one. */
#include "clroof/check.h"

#include <inttypes.h>

#include "base/file.h"
#include "base/progress.h"
#include "base/text.h"
#include "command/analyze/examine.h"
#include "command/check/originals.h"
#include "command/check/summary.h"
#include "recording/events.h"
#include "recording/excuses.h"
#include "recording/launch_file.h"

struct session {
    clroof_check_options settings;
    struct device *device;
    struct builds builds;
    struct recorder recorder;
    string_list originals;
    clroof_result *result;
    struct arena *arena; /* the result's */
};

/* `folder` is new, and in the workspace. That will be gone when the result is read, so files go by
 * their bare names. */
static struct kernel_result *examine_copy(struct session *session, const struct saved_launch *saved,
                                          const char *folder, clroof_error *error)
{
    struct device *device = session->device;
    g_autofree char *path = g_build_filename(folder, LAUNCH_FILE, NULL);
    g_autoptr(clroof_launch) launch =
        (device_alive(device) || device_restart(device, error)) &&
                launch_file_write(device, saved, session->recorder.workspace.folder, folder, error)
            ? clroof_launch_open(path, error)
            : NULL;
    struct arena scratch = { 0 };
    struct run_request request = { launch, .builds = &session->builds };
    struct kernel_result *found = launch ? examine(device, &request, &scratch, error) : NULL;
    if (!found) {
        found = kernel_new(&scratch, "");
        LIST_ADD(&scratch, &found->unchecked, error->message);
    }
    found =
        RECORD_WITHOUT(session->arena, kernel_result, found, arena_printf(&scratch, "%s/", folder));
    arena_free(&scratch);
    return found;
}

static bool has_like(const finding_list *findings, const struct finding *finding)
{
    LIST_EACH (known, findings)
        if (text_equal(known->rule, finding->rule) && known->severity == finding->severity &&
            on_one_line(known->place, finding->place) &&
            known->place.column == finding->place.column &&
            on_one_line(known->other, finding->other))
            return true;
    return false;
}

/* Which launch a finding was seen in. It is saved here, if that is wanted. */
static const char *origin_of(struct session *session, const struct saved_launch *saved,
                             const char *folder)
{
    const struct recorded_kernel *kernel = saved->shape->kernel;
    const char *parent = session->settings.save_dir;
    const char *origin = arena_printf(session->arena, "seen in launch %" PRIu64 " of %" PRIu64,
                                      saved->record->launch, kernel->times.launches);
    if (!parent)
        return origin;
    clroof_error error;
    g_autofree char *kept = launch_file_keep(folder, parent, kernel->name, &error);
    return kept
               ? arena_printf(session->arena, "%s, which is saved as %s/" LAUNCH_FILE, origin, kept)
               : arena_printf(session->arena, "%s, which could not be saved: %s", origin,
                              error.message);
}

/* Adds to the kernel's entry what is new. Returns whether the launch could be checked in full. */
static bool check_copy(struct session *session, const struct saved_launch *saved,
                       struct kernel_result *entry)
{
    struct arena *arena = session->arena;
    progress(device_options(session->device), "checking launch %" PRIu64 " of %s",
             saved->record->launch, entry->name);
    clroof_error error;
    g_autofree char *folder =
        launch_folder_new(session->recorder.workspace.folder, entry->name, &error);
    if (!folder) {
        LIST_ADD(arena, &entry->unchecked, arena_string(arena, error.message));
        return false;
    }
    const struct kernel_result *found = examine_copy(session, saved, folder, &error);
    if (!entry->launch) {
        entry->launch = found->launch;
        entry->sources = found->sources;
    }
    const finding_list earlier = entry->findings;
    const char *origin = NULL;
    LIST_EACH (finding, &found->findings) {
        if (has_like(&earlier, finding))
            continue;
        origin = origin ? origin : origin_of(session, saved, folder);
        LIST_ADD(arena, &finding->notes, origin);
        LIST_ADD(arena, &entry->findings, *finding);
    }
    LIST_EACH (note, &found->notes)
        if (!list_holds(&entry->notes, *note))
            LIST_ADD(arena, &entry->notes, *note);
    LIST_EACH (reason, &found->unchecked)
        list_printf(arena, &entry->unchecked, "launch %" PRIu64 ": %s", saved->record->launch,
                    *reason);
    if (!found->unchecked.count)
        LIST_ADD(arena, &entry->checked_launches, saved->record->launch);
    return !found->unchecked.count;
}

/* The default is a sample in any case, so a smaller one for want of room is only worth a note. */
static void excuse_missed(struct session *session, const struct saved_launch *missed,
                          struct kernel_result *entry)
{
    bool bearable = missed->record->state == SNAPSHOT_OVER_LIMIT && entry->checked_launches.count &&
                    !session->settings.every_launch;
    list_printf(session->arena, bearable ? &entry->notes : &entry->unchecked,
                "launch %" PRIu64 " was left out: %s", missed->record->launch,
                excuse_copy(missed, &session->recorder.workspace, session->arena));
}

/* What stops one launch would stop the next, and may take a time-out to do so. */
static void check_copies(struct session *session, const struct recorded_kernel *kernel,
                         struct kernel_result *entry)
{
    const struct saved_launch *missed = NULL;
    bool overlaps = false;
    LIST_EACH (saved, &kernel->saved) {
        overlaps |= launch_overlaps(saved);
        if (saved->record->state != SNAPSHOT_READY)
            missed = missed ? missed : saved;
        else if (!check_copy(session, saved, entry))
            break;
    }
    if (missed)
        excuse_missed(session, missed, entry);
    if (overlaps)
        LIST_ADD(
            session->arena, &entry->unchecked,
            "races between arguments that overlap in the program, since they are copied apart");
}

static void check_kernel(struct session *session, const struct recorded_kernel *kernel)
{
    struct arena *arena = session->arena;
    struct kernel_result *entry = kernel_new(arena, kernel->name);
    entry->launches = (double)kernel->times.launches;
    if (kernel->form == FORM_BINARY)
        LIST_ADD(arena, &entry->unchecked, excuse_binary());
    else if (!kernel->saved.count)
        LIST_ADD(arena, &entry->unchecked, excuse_copy(NULL, &session->recorder.workspace, arena));
    else
        check_copies(session, kernel, entry);
    originals_name(&session->originals, entry);
    LIST_ADD(arena, &session->result->kernels, *entry);
}

static void count_launch(void *context, const struct event *event)
{
    (void)context;
    if (event->kind == EVENT_KERNEL)
        event->shape->kernel->times.launches++;
}

static void check_recording(struct session *session)
{
    struct recorder *recorder = &session->recorder;
    struct arena *arena = session->arena;
    string_list *unchecked = &session->result->check->unchecked;
    clroof_error error;
    if (!recorder_read(recorder, arena, &error) ||
        !events_walk(&recorder->recording, count_launch, NULL, &error)) {
        list_printf(arena, unchecked, "The recording is lost: %s.", error.message);
        return;
    }
    LIST_EACH (kernel, &recorder->recording.kernels)
        if (is_chosen(session->settings.kernel, (*kernel)->name, (*kernel)->symbol))
            check_kernel(session, *kernel);
    if (recorder->workspace.control->failure)
        list_printf(arena, unchecked, "Recording stopped early (%s). Make room in $TMPDIR.",
                    strerror(recorder->workspace.control->failure));
    else if (!recorder->recording.kernels.count)
        LIST_ADD(arena, unchecked, excuse_silence(recorder, arena));
    else if (!session->result->kernels.count)
        list_printf(arena, unchecked, "The program launched no kernel called `%s`.",
                    session->settings.kernel);
}

static void describe_program(struct session *session, const char *const *command)
{
    struct check_summary *summary = session->result->check;
    const struct outcome *outcome = &session->recorder.outcome;
    struct arena *arena = session->arena;
    for (; *command; command++)
        LIST_ADD(arena, &summary->command, arena_string(arena, *command));
    summary->exit_status = outcome->status;
    if (outcome->signal)
        list_printf(
            arena, &summary->unchecked,
            "The program was ended by signal %d (%s), perhaps before it launched all its kernels.",
            outcome->signal, strsignal(outcome->signal));
    else if (outcome->status)
        list_printf(
            arena, &summary->unchecked,
            "The program failed with status %d, perhaps before it launched all its kernels.",
            outcome->status);
}

/* The program may run for hours, so slips are looked for first. */
static bool run_program(struct session *session, const char *const *command,
                        const clroof_options *options, clroof_error *error)
{
    const clroof_check_options *settings = &session->settings;
    if (settings->launch && settings->every_launch)
        return fail(error, CLROOF_INPUT,
                    "--launch contradicts --every-launch; give one or the other");
    struct copy_policy policy = { settings->kernel,
                                  UINT32_MAX,
                                  settings->launch,
                                  settings->max_disk_bytes,
                                  settings->every_launch ? AIM_ALL : AIM_VARIED,
                                  .no_binaries = true };
    return (!settings->save_dir || path_writable(settings->save_dir, true, error)) &&
           (session->device = device_open_preferring(DEVICE_CPU, options, error)) &&
           recorder_run(&session->recorder, command, &policy, settings->divert_output,
                        device_options(session->device)->cancel, error);
}

clroof_result *clroof_check_program(const char *const *command,
                                    const clroof_check_options *settings,
                                    const clroof_options *options, clroof_error *error)
{
    struct session session = { settings ? *settings : (clroof_check_options){ 0 } };
    if (!session.settings.kernel)
        session.settings.kernel = "*";
    if (run_program(&session, command, options, error)) {
        session.result = summary_open(session.device);
        session.arena = &session.result->arena;
        session.originals = originals_list(session.arena);
        describe_program(&session, command);
        check_recording(&session);
        summary_close(session.result);
    }
    builds_forget(&session.builds);
    device_close(session.device);
    recorder_close(&session.recorder);
    return session.result;
}
