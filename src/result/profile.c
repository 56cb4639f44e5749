#include "result/profile.h"

#include "result/table.h"

/* clang-format off */
ENUM_SCHEMA(time_part, [PART_UNKNOWN] = "unknown", [PART_KERNELS] = "kernels",
            [PART_TRANSFERS] = "transfers", [PART_BUILDS] = "builds", [PART_LAUNCHES] = "launches",
            [PART_HOST] = "host");
ENUM_SCHEMA(event_kind, [EVENT_KERNEL] = "kernel", [EVENT_WRITE] = "write", [EVENT_READ] = "read",
            [EVENT_COPY] = "copy", [EVENT_FILL] = "fill", [EVENT_MAP] = "map",
            [EVENT_UNMAP] = "unmap", [EVENT_MIGRATE] = "migrate", [EVENT_CREATE] = "create",
            [EVENT_CAPTURE] = "capture", [EVENT_BUILD] = "build", [EVENT_WAIT] = "wait");
ENUM_SCHEMA(capture_method, [METHOD_LAYER] = "layer", [METHOD_PRELOAD] = "preload",
            [METHOD_LOADER] = "loader");
ENUM_SCHEMA(program_form, [FORM_BINARY] = "binary", [FORM_IL] = "il", [FORM_SOURCE] = "source");
ENUM_SCHEMA(memory_kind, [MEMORY_BUFFER] = "buffer", [MEMORY_HOST_BUFFER] = "host-buffer",
            [MEMORY_IMAGE] = "image", [MEMORY_SVM] = "svm", [MEMORY_DEVICE] = "device",
            [MEMORY_SHARED] = "shared", [MEMORY_HOST] = "host", [MEMORY_SYSTEM] = "system");
/* clang-format on */

static const struct member memory_total_members[] = {
    ENUM_MEMBER(struct memory_total, kind, memory_kind),
    MEMBER(struct memory_total, allocations, WHOLE),
    MEMBER(struct memory_total, bytes, WHOLE),
    MEMBER(struct memory_total, transfers, WHOLE),
    MEMBER(struct memory_total, moved_bytes, WHOLE),
    MEMBER(struct memory_total, moved_s),
};
RECORD_SCHEMA(memory_total);

static const struct member transfer_total_members[] = {
    ENUM_MEMBER(struct transfer_total, kind, event_kind),
    MEMBER(struct transfer_total, count, WHOLE),
    MEMBER(struct transfer_total, bytes, WHOLE),
    MEMBER(struct transfer_total, total_s),
    MEMBER(struct transfer_total, rate),
    MEMBER(struct transfer_total, peak),
    MEMBER(struct transfer_total, share),
};
RECORD_SCHEMA(transfer_total);

static const struct member idle_gap_members[] = {
    MEMBER(struct idle_gap, start_s),
    MEMBER(struct idle_gap, duration_s),
    MEMBER(struct idle_gap, after),
    MEMBER(struct idle_gap, before),
    ENUM_MEMBER(struct idle_gap, cause, time_part),
};
RECORD_SCHEMA(idle_gap);

static const struct member timeline_event_members[] = {
    MEMBER(struct timeline_event, track),
    ENUM_MEMBER(struct timeline_event, kind, event_kind),
    MEMBER(struct timeline_event, name),
    MEMBER(struct timeline_event, start_s),
    MEMBER(struct timeline_event, duration_s),
    MEMBER(struct timeline_event, bytes, WHOLE),
    MEMBER(struct timeline_event, count, WHOLE),
    MEMBER(struct timeline_event, busy_s),
};
RECORD_SCHEMA(timeline_event);

static const struct member event_timeline_members[] = {
    MEMBER(struct event_timeline, duration_s),
    MEMBER(struct event_timeline, merged),
    MEMBER(struct event_timeline, tracks),
    LIST_MEMBER(struct event_timeline, events, timeline_event),
};
RECORD_SCHEMA(event_timeline);

static const struct member application_members[] = {
    MEMBER(struct application, command),
    MEMBER(struct application, exit_status, WHOLE),
    MEMBER(struct application, signal, WHOLE),
    ENUM_MEMBER(struct application, method, capture_method),
    MEMBER(struct application, notes),
    MEMBER(struct application, wall_s),
    MEMBER(struct application, capture_s),
    MEMBER(struct application, startup_s, OMITTED),
    MEMBER(struct application, shutdown_s, OMITTED),
    MEMBER(struct application, time.part_s[PART_KERNELS], .key = "time.kernels_s"),
    MEMBER(struct application, time.part_s[PART_TRANSFERS], .key = "time.transfers_s"),
    MEMBER(struct application, time.part_s[PART_BUILDS], .key = "time.builds_s"),
    MEMBER(struct application, time.part_s[PART_LAUNCHES], .key = "time.launches_s"),
    MEMBER(struct application, time.part_s[PART_HOST], .key = "time.host_s"),
    MEMBER(struct application, idle.total_s),
    MEMBER(struct application, idle.count, WHOLE),
    LIST_MEMBER(struct application, idle.gaps, idle_gap),
    MEMBER(struct application, processes, WHOLE),
    RECORD_MEMBER(struct application, timeline, event_timeline),
    MEMBER(struct application, launches, WHOLE),
    MEMBER(struct application, waits, WHOLE),
    LIST_MEMBER(struct application, transfers, transfer_total),
    MEMBER(struct application, builds.count, WHOLE),
    MEMBER(struct application, builds.total_s),
    MEMBER(struct application, builds.repeated, WHOLE),
    MEMBER(struct application, builds.repeated_s),
    MEMBER(struct application, builds.deferred_s),
    ENUM_MEMBER(struct application, verdict.bound, time_part),
    MEMBER(struct application, verdict.share),
    MEMBER(struct application, verdict.reason),
    LIST_MEMBER(struct application, findings, finding),
    LIST_MEMBER(struct application, first_steps, first_step, OMITTED),
    LIST_MEMBER(struct application, memory, memory_total, OMITTED),
};
RECORD_SCHEMA(application);

static const struct member shape_total_members[] = {
    MEMBER(struct shape_total, global, BLANK_AS("null")),
    MEMBER(struct shape_total, local, BLANK_AS("null")),
    MEMBER(struct shape_total, launches, WHOLE),
    MEMBER(struct shape_total, total_s),
    MEMBER(struct shape_total, median_s),
};
RECORD_SCHEMA(shape_total);

static const struct member replayed_launch_members[] = {
    MEMBER(struct replayed_launch, launch, WHOLE),
    MEMBER(struct replayed_launch, time_s),
    MEMBER(struct replayed_launch, saved),
};
RECORD_SCHEMA(replayed_launch);

static const struct member kernel_profile_members[] = {
    MEMBER(struct kernel_profile, device),
    ENUM_MEMBER(struct kernel_profile, origin, program_form),
    MEMBER(struct kernel_profile, total_s),
    MEMBER(struct kernel_profile, median_s),
    MEMBER(struct kernel_profile, min_s),
    MEMBER(struct kernel_profile, max_s),
    MEMBER(struct kernel_profile, untimed, WHOLE),
    MEMBER(struct kernel_profile, estimated, WHOLE),
    MEMBER(struct kernel_profile, share),
    MEMBER(struct kernel_profile, shape_count, WHOLE),
    LIST_MEMBER(struct kernel_profile, shapes, shape_total),
    MEMBER(struct kernel_profile, analysed),
    MEMBER(struct kernel_profile, reason),
    RECORD_MEMBER(struct kernel_profile, replayed, replayed_launch),
    MEMBER(struct kernel_profile, symbol, OMITTED),
    LIST_MEMBER(struct kernel_profile, memory, memory_total, OMITTED),
};
RECORD_SCHEMA(kernel_profile);

static double left_out(const struct application *application)
{
    return fmax(0, application->startup_s + application->shutdown_s);
}

double judged_part(const struct application *application, enum time_part part)
{
    double seconds = application->time.part_s[part];
    return part == PART_HOST && !isnan(seconds) ? fmax(0, seconds - left_out(application))
                                                : seconds;
}

double judged_whole(const struct application *application)
{
    return application->wall_s - left_out(application);
}
