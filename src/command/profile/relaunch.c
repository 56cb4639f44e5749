#include "command/profile/relaunch.h"

#include "base/cancel.h"
#include "base/progress.h"
#include "base/text.h"
#include "base/units.h"
#include "command/analyze/analyze.h"
#include "device/discover.h"
#include "device/roof/roof.h"
#include "recording/excuses.h"
#include "recording/launch_file.h"

static bool is_device_of(const struct track *track, const char *name, const char *platform)
{
    return text_equal(track->device, name) && text_equal(track->platform, platform);
}

static bool choose_device(struct relauncher *relauncher, const struct track *track,
                          clroof_error *error)
{
    const struct device_list *list =
        device_discover(relauncher->arena, NULL, relauncher->options.cancel, error);
    if (!list)
        return false;
    LIST_EACH (listed, &list->devices) {
        if (is_device_of(track, listed->facts.name, listed->facts.platform)) {
            relauncher->options.device =
                arena_printf(relauncher->arena, "%.0f", listed->facts.index);
            relauncher->track = track;
            return true;
        }
    }
    return fail(error, CLROOF_NO_DEVICE,
                "the program ran on %s (%s), which clroof does not see; give clroof the "
                "program's driver settings, or choose another with --device",
                track->device, track->platform);
}

bool relauncher_open(struct relauncher *relauncher, const struct track *track, clroof_error *error)
{
    const struct track *open = relauncher->track;
    if (relauncher->device && (!open || is_device_of(track, open->device, open->platform)))
        return device_alive(relauncher->device) || device_restart(relauncher->device, error);
    relauncher_close(relauncher);
    if ((open || !relauncher->options.device) && !choose_device(relauncher, track, error))
        return false;
    relauncher->device = device_open(&relauncher->options, error);
    return relauncher->device != NULL;
}

void relauncher_close(struct relauncher *relauncher)
{
    g_clear_pointer(&relauncher->device, device_close);
    relauncher->roof = NULL;
    relauncher->roof_sought = false;
}

const struct roof *relauncher_roof(struct relauncher *relauncher, string_list *notes)
{
    if (relauncher->roof_sought || relauncher->options.no_timing)
        return relauncher->roof;
    clroof_error error;
    relauncher->roof_sought = true;
    relauncher->roof = roof_obtain(relauncher->device, relauncher->arena, &error);
    if (!relauncher->roof)
        list_printf(relauncher->arena, notes, "The device's ceilings are unknown: %s",
                    error.message);
    return relauncher->roof;
}

static double own_time(const struct saved_launch *saved)
{
    return launch_own_time(saved->shape, (double)saved->record->duration * 1e-9);
}

static bool far_apart(double a, double b)
{
    return a > 2 * b || b > 2 * a;
}

/* A first launch with too few later ones to be judged by them, which only the replay shows up. */
static bool ranked_by_compiling(const struct kernel_result *entry)
{
    const struct replayed_launch *replayed = entry->profile->replayed;
    return replayed && replayed->launch == 1 && replayed->time_s > entry->profile->total_s / 2 &&
           outlasts_its_work(replayed->time_s, entry->time.median_s) && entry->profile->analysed;
}

static void compare_with_application(const struct relauncher *relauncher,
                                     const struct saved_launch *saved, struct kernel_result *entry)
{
    const struct recorded_kernel *kernel = saved->shape->kernel;
    const struct device_facts *facts = device_facts(relauncher->device);
    struct arena *arena = relauncher->arena;
    double there = entry->profile->replayed->time_s, here = entry->time.median_s;
    double typical = kernel->times.typical_s;
    if (!is_device_of(kernel->track, facts->name, facts->platform))
        list_printf(arena, &entry->notes, "The program ran it on %s; this analysis is for %s.",
                    kernel->track->device, or_empty(facts->name));
    else if (ranked_by_compiling(entry))
        list_printf(
            arena, &entry->notes,
            "It ranks too high: its first launch took %s in the program and %s in replay, "
            "since drivers compile and set up memory then. The next kernel is analysed too.",
            show_time(there).s, show_time(here).s);
    else if (far_apart(here, there) && fabs(here - there) > 2e-5)
        list_printf(arena, &entry->notes,
                    "This launch took %s in the program and %s in replay, where it runs alone, "
                    "repeatedly and warm.",
                    show_time(there).s, show_time(here).s);
    if (far_apart(there, typical) && far_apart(here, typical))
        list_printf(arena, &entry->notes,
                    "Its typical launch takes %s, unlike this one; choose with --launch.",
                    show_time(typical).s);
    if (launch_overlaps(saved))
        LIST_ADD(arena, &entry->notes,
                 "Arguments that overlap in the program are separate in replay.");
}

static bool analyse(struct relauncher *relauncher, const struct saved_launch *saved,
                    const char *path, struct kernel_result *entry, clroof_error *error)
{
    clroof_launch *launch = clroof_launch_open(path, error);
    struct analysis_request request = { launch, .roof = relauncher_roof(relauncher, &entry->notes),
                                        .target = relauncher->target };
    struct kernel_result *analysis =
        launch && relauncher_open(relauncher, saved->shape->kernel->track, error)
            ? analyze_launch(relauncher->device, &request, relauncher->arena, error)
            : NULL;
    clroof_launch_free(launch);
    /* One that was cut short may lack variants, and so come to a wrong verdict. */
    if (cancelled(relauncher->options.cancel, error) || !analysis)
        return false;
    analysis->name = entry->name;
    analysis->launches = entry->launches;
    analysis->profile = entry->profile;
    analysis->profile->analysed = true;
    LIST_EACH (note, &entry->notes)
        LIST_ADD(relauncher->arena, &analysis->notes, *note);
    /* Without timing, what this launch took in the application is better than nothing. */
    double there = entry->profile->replayed->time_s;
    if (!isnan(analysis->time.median_s)) {
        compare_with_application(relauncher, saved, analysis);
    } else if (!isnan(there)) {
        analysis->time = entry->time;
        analysis->time.median_s = there;
        analysis->time.samples = 1;
    }
    *entry = *analysis;
    return true;
}

/* `folder` is new, and in the workspace. */
static bool write_and_analyse(struct relauncher *relauncher, const struct saved_launch *saved,
                              const char *folder, struct kernel_result *entry, clroof_error *error)
{
    const struct recorded_kernel *kernel = saved->shape->kernel;
    struct arena *arena = relauncher->arena;
    if (!relauncher_open(relauncher, kernel->track, error))
        return false;
    progress(&relauncher->options, "replaying %s", kernel->name);
    if (!launch_file_write(relauncher->device, saved, relauncher->workspace->folder, folder, error))
        return false;

    const char *parent = relauncher->settings->save_dir;
    g_autofree char *kept = parent ? launch_file_keep(folder, parent, kernel->name, error) : NULL;
    if (parent && !kept)
        list_printf(arena, &entry->notes, "The launch was not saved: %s.", error->message);
    const char *path = arena_keep(arena, g_build_filename(kept ? kept : folder, LAUNCH_FILE, NULL));
    bool timed = saved->record->duration && !kernel->track->untrusted;
    entry->profile->replayed = RECORD_NEW(arena, replayed_launch);
    *entry->profile->replayed =
        (struct replayed_launch){ (double)saved->record->launch, timed ? own_time(saved) : NAN,
                                  kept ? path : NULL };
    if (analyse(relauncher, saved, path, entry, error))
        return true;
    if (error->status != CLROOF_UNSUPPORTED && error->status != CLROOF_INPUT &&
        error->status != CLROOF_CANCELLED)
        kernel_set_failure(arena, entry, error);
    return false;
}

/* How badly a launch stands for the kernel; without times, the largest is best. */
static double unlikeness(const struct recorded_kernel *kernel, const struct saved_launch *saved)
{
    const struct snapshot_record *record = saved->record;
    if (kernel->times.typical_s > 0 && record->duration)
        return fabs(log(own_time(saved) / kernel->times.typical_s)) +
               (saved->shape == kernel->shapes.items[0] ? 0 : log(1.5));
    double size = (double)record->bytes + 1;
    for (uint32_t i = 0; i < record->dimensions; i++)
        size *= (double)record->global[i];
    return 1000 - log(size);
}

/* Of equals, the latest. If `ready`, only among those whose data is there. */
static const struct saved_launch *most_typical(const struct recorded_kernel *kernel, bool ready)
{
    const struct saved_launch *best = NULL;
    LIST_EACH (saved, &kernel->saved)
        if ((!ready || saved->record->state == SNAPSHOT_READY) &&
            (!best || unlikeness(kernel, saved) <= unlikeness(kernel, best)))
            best = saved;
    return best;
}

/* Why no launch has its data, or why a more typical one was passed over; else NULL. */
static const char *explain_choice(const struct recorded_kernel *kernel,
                                  const struct workspace *workspace, struct arena *arena)
{
    const struct saved_launch *best = most_typical(kernel, true),
                              *missed = most_typical(kernel, false);
    const struct launch_shape *main_shape = kernel->shapes.items[0];
    LIST_EACH (saved, &kernel->saved)
        if (best && best->shape != main_shape && saved->shape == main_shape &&
            saved->record->state == SNAPSHOT_OVER_LIMIT)
            missed = saved;
    return best && missed->record->state != SNAPSHOT_OVER_LIMIT
               ? NULL
               : excuse_copy(missed, workspace, arena);
}

static void relaunch_kernel(struct relauncher *relauncher, const struct recorded_kernel *kernel,
                            struct kernel_result *entry)
{
    struct arena *arena = relauncher->arena;
    const struct saved_launch *saved = most_typical(kernel, true);
    const char *regret = explain_choice(kernel, relauncher->workspace, arena);
    if (!saved) {
        entry->profile->reason = regret;
        return;
    }
    if (regret)
        list_printf(arena, &entry->notes, "A more typical launch was passed over: %s.", regret);
    clroof_error error;
    g_autofree char *folder =
        launch_folder_new(relauncher->workspace->folder, kernel->name, &error);
    if (!folder || !write_and_analyse(relauncher, saved, folder, entry, &error))
        entry->profile->reason = arena_string(arena, error.message);
    /* The workspace will be gone when the result is read, so files go by their bare names. */
    LIST_EACH (finding, &entry->findings)
        if (finding->fix && text_equal(finding->fix->folder, folder))
            finding->fix->folder = NULL;
    if (folder)
        *entry = *RECORD_WITHOUT(arena, kernel_result, entry, arena_printf(arena, "%s/", folder));
}

void relaunch_top(struct relauncher *relauncher, const struct recording *recording,
                  struct kernel_result *entries, string_list *notes)
{
    const clroof_profile_options *settings = relauncher->settings;
    unsigned rank = 0, replayed = 0;
    bool matched = false;
    for (size_t i = 0; i < recording->kernels.count; i++) {
        const struct recorded_kernel *kernel = recording->kernels.items[i];
        bool chosen = is_chosen(settings->kernel, kernel->name, kernel->symbol);
        matched |= chosen;
        if (kernel->form == FORM_BINARY) {
            entries[i].profile->reason = excuse_binary();
        } else if (chosen) {
            /* One without data is explained, and leaves its place to the next. */
            bool copied = most_typical(kernel, true) != NULL;
            if ((copied ? replayed : rank) < settings->top)
                relaunch_kernel(relauncher, kernel, &entries[i]);
            rank++;
            replayed += copied && !ranked_by_compiling(&entries[i]);
        }
    }
    if (!matched && recording->kernels.count)
        list_printf(relauncher->arena, notes, "No kernel is called `%s`, so none was analysed.",
                    settings->kernel);
}
