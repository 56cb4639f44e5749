#include "command/profile/relaunch.h"

#include "base/progress.h"
#include "base/text.h"
#include "base/units.h"
#include "command/analyze/analyze.h"
#include "command/profile/choice.h"
#include "command/profile/launch_file.h"
#include "device/discover.h"
#include "device/roof/roof.h"

static bool is_device_of(const struct track *track, const char *name, const char *platform)
{
    return text_equal(track->device, name) && text_equal(track->platform, platform);
}

static bool choose_device(struct relauncher *relauncher, const struct track *track,
                          clroof_error *error)
{
    const struct device_list *list = device_discover(relauncher->arena, NULL, error);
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

static bool far_apart(double a, double b)
{
    return a > 2 * b || b > 2 * a;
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
    else if (far_apart(here, there) && fabs(here - there) > 2e-5)
        list_printf(arena, &entry->notes,
                    "This launch took %s in the program and %s in replay, where it runs alone, "
                    "repeatedly and warm.",
                    show_time(there).s, show_time(here).s);
    if (far_apart(there, typical) && far_apart(here, typical))
        list_printf(arena, &entry->notes,
                    "Its typical launch takes %s, unlike this one; choose with --launch.",
                    show_time(typical).s);
    bool overlaps = false;
    for (uint32_t i = 0; i < saved->record->arg_count; i++)
        overlaps |= saved->record->args[i].overlaps != 0;
    if (overlaps)
        LIST_ADD(arena, &entry->notes,
                 "Arguments that overlap in the program are separate in replay.");
}

static bool analyse(struct relauncher *relauncher, const struct saved_launch *saved,
                    const char *path, struct kernel_result *entry, clroof_error *error)
{
    clroof_launch *launch = clroof_launch_open(path, error);
    struct analysis_request request = { launch,
                                        .roof = relauncher_roof(relauncher, &entry->notes) };
    struct kernel_result *analysis =
        launch && relauncher_open(relauncher, saved->shape->kernel->track, error)
            ? analyze_launch(relauncher->device, &request, relauncher->arena, error)
            : NULL;
    clroof_launch_free(launch);
    if (!analysis)
        return false;
    analysis->launches = entry->launches;
    analysis->profile = entry->profile;
    analysis->profile->analysed = true;
    LIST_EACH (note, &entry->notes)
        LIST_ADD(relauncher->arena, &analysis->notes, *note);
    /* Without timing, the application's own time is better than none. */
    if (isnan(analysis->time.median_s))
        analysis->time = entry->time;
    else
        compare_with_application(relauncher, saved, analysis);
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

    const char *parent = relauncher->save_dir;
    g_autofree char *kept = parent ? launch_file_keep(folder, parent, kernel->name, error) : NULL;
    if (parent && !kept)
        list_printf(arena, &entry->notes, "The launch was not saved: %s.", error->message);
    const char *path = arena_keep(arena, g_build_filename(kept ? kept : folder, LAUNCH_FILE, NULL));
    bool timed = saved->record->duration && !kernel->track->untrusted;
    entry->profile->replayed = RECORD_NEW(arena, replayed_launch);
    *entry->profile->replayed =
        (struct replayed_launch){ (double)saved->record->launch,
                                  timed ? (double)saved->record->duration * 1e-9 : NAN,
                                  kept ? path : NULL };
    if (analyse(relauncher, saved, path, entry, error))
        return true;
    if (error->status != CLROOF_UNSUPPORTED && error->status != CLROOF_INPUT)
        kernel_set_failure(arena, entry, error);
    return false;
}

static const char *explain_form(enum program_form form)
{
    return form == FORM_IL
               ? "it came as SPIR-V, as SYCL kernels do, and analysis needs OpenCL C"
               : "it came as a binary, and analysis needs its source. If the program caches "
                 "binaries, delete that cache or turn it off: PYOPENCL_NO_CACHE=1, "
                 "OPENCV_OPENCL_CACHE_ENABLE=0, or unset CLFFT_CACHE_PATH or VIENNACL_CACHE_PATH";
}

void relaunch_kernel(struct relauncher *relauncher, const struct recorded_kernel *kernel,
                     struct kernel_result *entry)
{
    struct arena *arena = relauncher->arena;
    const struct saved_launch *saved = choice_best(kernel);
    const char *regret = choice_regret(kernel, relauncher->workspace, arena);
    if (kernel->form != FORM_SOURCE || !saved) {
        entry->profile->reason = kernel->form == FORM_SOURCE ? regret : explain_form(kernel->form);
        return;
    }
    if (regret)
        list_printf(arena, &entry->notes, "A more typical launch was passed over: %s.", regret);
    clroof_error error;
    g_autofree char *folder =
        launch_folder_new(relauncher->workspace->folder, kernel->name, &error);
    if (!folder || !write_and_analyse(relauncher, saved, folder, entry, &error))
        entry->profile->reason = arena_string(arena, error.message);
    /* The workspace is gone by the time anyone reads the result, so files go by their bare names.
     */
    if (folder)
        *entry = *RECORD_WITHOUT(arena, kernel_result, entry, arena_printf(arena, "%s/", folder));
}
