#include "command/profile/replay.h"

#include <math.h>
#include <stdio.h>

#include "base/file.h"
#include "base/progress.h"
#include "base/text.h"
#include "base/units.h"
#include "command/analyze/analyze.h"
#include "command/profile/summary.h"
#include "device/discover.h"
#include "device/roof/roof.h"
#include "result/result.h"

static bool is_device_of(const struct track *track, const char *name, const char *platform)
{
    return same(track->device, name) && same(track->platform, platform);
}

static bool find_device(struct replayer *replayer, const struct track *track, clroof_error *error)
{
    struct arena arena = { 0 };
    const struct device_list *list = device_discover(&arena, NULL, error);
    bool found = false;
    for (size_t i = 0; list && !found && i < list->devices.count; i++) {
        const struct device_facts *facts = &list->devices.items[i].facts;
        if (is_device_of(track, facts->name, facts->platform))
            found = snprintf(replayer->index, sizeof replayer->index, "%zu", i) > 0;
    }
    if (list && !found)
        error_set(error, CLROOF_NO_DEVICE,
                  "the program ran on %s (%s), which clroof does not see; give clroof the "
                  "program's driver settings, or choose another with --device",
                  track->device, track->platform);
    arena_free(&arena);
    return found;
}

bool replayer_open(struct replayer *replayer, const struct track *track, clroof_error *error)
{
    bool chosen = replayer->options.device && replayer->options.device != replayer->index;
    if (replayer->device &&
        (chosen || is_device_of(track, replayer->track->device, replayer->track->platform)))
        return device_alive(replayer->device) || device_restart(replayer->device, error);
    replayer_close(replayer);
    if (!chosen) {
        if (!find_device(replayer, track, error))
            return false;
        replayer->options.device = replayer->index;
        replayer->track = track;
    }
    replayer->device = device_open(&replayer->options, error);
    return replayer->device != NULL;
}

const json_t *replayer_roof(struct replayer *replayer, json_t *owner)
{
    clroof_error error;
    if (!replayer->roof && !replayer->options.no_timing &&
        !(replayer->roof = roof_get(replayer->device, &error))) {
        put_note(owner, "The device's ceilings are unknown: %s", error.message);
        replayer->roof = json_null();
    }
    return json_is_object(replayer->roof) ? replayer->roof : NULL;
}

void replayer_close(struct replayer *replayer)
{
    device_close(replayer->device);
    json_decref(replayer->roof);
    replayer->device = NULL;
    replayer->roof = NULL;
}

/* How badly a launch stands for the kernel; without times, the largest is best. */
static double unlikeness(const struct profiled *kernel, const struct saved_launch *saved)
{
    const struct snapshot_record *record = saved->record;
    if (kernel->typical_s > 0 && record->duration)
        return fabs(log((double)record->duration * 1e-9 / kernel->typical_s)) +
               (saved->shape == kernel->main_shape ? 0 : log(1.5));
    double size = (double)record->bytes + 1;
    for (uint32_t i = 0; i < record->dimensions; i++)
        size *= (double)record->global[i];
    return 1000 - log(size);
}

bool has_copy(const struct profiled *kernel)
{
    const struct saved_launch *saved = kernel->snapshots;
    while (saved && saved->record->state != SNAPSHOT_READY)
        saved = saved->next;
    return saved != NULL;
}

static void explain_absence(const struct replayer *replayer, const struct saved_launch *saved,
                            clroof_error *error)
{
    const struct workspace *workspace = replayer->workspace;
    uint32_t state = saved ? saved->record->state : SNAPSHOT_FAILED;
    if (!saved && replayer->settings->launch)
        error_set(error, CLROOF_INPUT, "no process launched it %llu times",
                  (unsigned long long)replayer->settings->launch);
    else if (saved && state == SNAPSHOT_OVER_LIMIT)
        error_set(error, CLROOF_SYSTEM,
                  "its %s of data found no room in the %s allowed for all copies; %s",
                  show_scaled((double)saved->record->bytes, "B").s,
                  show_scaled((double)workspace->control->disk_limit, "B").s,
                  workspace->short_of_disk ? "set TMPDIR to a folder with more room"
                                           : "raise --max-disk, or choose kernels with --kernel");
    else
        error_set(error, CLROOF_UNSUPPORTED, "%s",
                  state == SNAPSHOT_PENDING ? "the program ended before its data was copied"
                  : state == SNAPSHOT_INDIRECT
                      ? "it follows SVM pointers that are stored in its data"
                  : state == SNAPSHOT_FOREIGN
                      ? "an argument is vendor or system memory, an image format that launch files "
                        "lack, or an object that was released before the launch"
                      : "its data could not be copied; $TMPDIR or the device may be full");
}

static const struct saved_launch *choose_launch(const struct replayer *replayer,
                                                const struct profiled *kernel, json_t *entry,
                                                clroof_error *error)
{
    const struct saved_launch *best = NULL, *ideal = NULL;
    for (const struct saved_launch *each = kernel->snapshots; each; each = each->next) {
        double score = unlikeness(kernel, each);
        if (!ideal || score < unlikeness(kernel, ideal))
            ideal = each;
        if (each->record->state == SNAPSHOT_READY && (!best || score < unlikeness(kernel, best)))
            best = each;
    }
    const struct saved_launch *missed = ideal;
    for (const struct saved_launch *each = kernel->snapshots; best && each; each = each->next)
        if (each->record->state == SNAPSHOT_OVER_LIMIT && each->shape == kernel->main_shape &&
            best->shape != kernel->main_shape)
            missed = each;
    if (!best || missed->record->state == SNAPSHOT_OVER_LIMIT)
        explain_absence(replayer, missed, error);
    if (best && missed->record->state == SNAPSHOT_OVER_LIMIT)
        put_note(entry, "A more typical launch was passed over: %s.", error->message);
    return best;
}

/* The workspace is gone by the time anyone reads the result, so files go by their bare names. */
static json_t *without_prefix(json_t *value, const char *prefix)
{
    const char *key, *string = json_string_value(value);
    json_t *member;
    size_t i;
    json_object_foreach (value, key, member)
        json_object_set_new(value, key, without_prefix(member, prefix));
    json_array_foreach (value, i, member)
        json_array_set_new(value, i, without_prefix(member, prefix));
    if (!string || !strstr(string, prefix))
        return json_incref(value);
    struct text text = { 0 };
    for (const char *found; (found = strstr(string, prefix)); string = found + strlen(prefix))
        text_add_bytes(&text, string, (size_t)(found - string));
    text_add(&text, string);
    value = json_text(text_view(&text));
    text_free(&text);
    return value;
}

static void compare_with_application(const struct replayer *replayer, const struct profiled *kernel,
                                     const struct saved_launch *saved, json_t *entry)
{
    const json_t *facts = device_facts_json(replayer->device);
    double there = get_number(entry, "profile.replayed.time_s");
    double here = get_number(entry, "time.median_s");
    if (!is_device_of(kernel->track, get_string(facts, "name"), get_string(facts, "platform")))
        put_note(entry, "The program ran it on %s; this analysis is for %s.", kernel->track->device,
                 get_string(facts, "name"));
    else if (fabs(log(here / there)) > log(2) && fabs(here - there) > 2e-5)
        put_note(entry,
                 "This launch took %s in the program and %s in replay, where it runs alone, "
                 "repeatedly and warm.",
                 show_time(there).s, show_time(here).s);
    if (fabs(log(there / kernel->typical_s)) > log(2) && fabs(log(here / kernel->typical_s)) > 0.7)
        put_note(entry, "Its typical launch takes %s, unlike this one; choose with --launch.",
                 show_time(kernel->typical_s).s);
    bool overlaps = false;
    for (uint32_t i = 0; i < saved->record->arg_count; i++)
        overlaps |= saved->record->args[i].overlaps != 0;
    if (overlaps)
        put_note(entry, "Arguments that overlap in the program are separate in replay.");
}

static bool analyse(struct replayer *replayer, const struct saved_launch *saved, const char *path,
                    json_t *entry, clroof_error *error)
{
    const struct profiled *kernel = saved->shape->kernel;
    clroof_launch *launch = clroof_launch_open(path, error);
    struct analysis_request request = { launch };
    const json_t *roof = replayer_roof(replayer, entry);
    json_t *analysis = launch && replayer_open(replayer, kernel->track, error)
                           ? analyze_launch_json(replayer->device, request, roof, error)
                           : NULL;
    clroof_launch_free(launch);
    if (!analysis)
        return false;
    /* Without timing, the application's own time is better than none. */
    if (isnan(get_number(analysis, "time.median_s")))
        json_object_del(analysis, "time");
    json_array_extend(put_list(analysis, "notes"), get(entry, "notes"));
    json_object_del(analysis, "launches");
    bool timed = get(analysis, "time") != NULL;
    json_object_update_new(entry, analysis);
    put_flag(get(entry, "profile"), "analysed", true);
    if (timed)
        compare_with_application(replayer, kernel, saved, entry);
    return true;
}

/* `*folder` becomes the launch's folder in the workspace, for free(). */
static bool replay(struct replayer *replayer, const struct profiled *kernel, json_t *entry,
                   char **folder, clroof_error *error)
{
    const struct saved_launch *saved = choose_launch(replayer, kernel, entry, error);
    if (!saved || !replayer_open(replayer, kernel->track, error))
        return false;
    progress(&replayer->options, "replaying %s", kernel->name);
    *folder = launch_file_write(replayer->device, saved, replayer->workspace->folder, error);
    if (!*folder)
        return false;

    const char *parent = replayer->settings->save_dir;
    char *kept = parent ? launch_file_keep(*folder, parent, kernel->name, error) : NULL;
    if (parent && !kept)
        put_note(entry, "The launch was not saved: %s.", error->message);
    char *path = path_join(kept ? kept : *folder, "launch.json");
    bool timed = saved->record->duration && !kernel->track->untrusted;
    json_t *replayed = put_object(get(entry, "profile"), "replayed");
    put_integer(replayed, "launch", (int64_t)saved->record->launch);
    put_number(replayed, "time_s", timed ? (double)saved->record->duration * 1e-9 : NAN);
    put_string(replayed, "saved", kept ? path : NULL);
    bool analysed = path ? analyse(replayer, saved, path, entry, error) : fail_memory(error);
    if (!analysed && error->status != CLROOF_UNSUPPORTED && error->status != CLROOF_INPUT)
        result_set_failure(entry, error);
    free(path);
    free(kept);
    return analysed;
}

void replay_kernel(struct replayer *replayer, const struct profiled *kernel, json_t *entry)
{
    clroof_error error;
    char *folder = NULL;
    if (kernel->origin == ORIGIN_IL)
        error_set(&error, CLROOF_UNSUPPORTED,
                  "it came as SPIR-V, as SYCL kernels do, and analysis needs OpenCL C");
    else if (kernel->origin == ORIGIN_BINARY)
        error_set(&error, CLROOF_UNSUPPORTED,
                  "it came as a binary, and analysis needs its source. If the program caches "
                  "binaries, delete that cache or turn it off: PYOPENCL_NO_CACHE=1, "
                  "OPENCV_OPENCL_CACHE_ENABLE=0, or unset CLFFT_CACHE_PATH or VIENNACL_CACHE_PATH");
    if (kernel->origin != ORIGIN_SOURCE || !replay(replayer, kernel, entry, &folder, &error))
        put_string(get(entry, "profile"), "reason", error.message);
    char *prefix = folder ? string_printf("%s/", folder) : NULL;
    if (prefix)
        json_decref(without_prefix(entry, prefix));
    free(prefix);
    free(folder);
}
