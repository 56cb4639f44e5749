/* The run as a timeline: a bounded one for the result, and a complete one for Perfetto. */
#include <errno.h>
#include <math.h>
#include <stdio.h>

#include "base/text.h"
#include "command/profile/summary.h"

enum { MAX_EVENTS = 4000, KINDS = EVENT_WAIT };

/* Neighbouring events of one kind on one track. */
struct stretch {
    const char *name;
    double start, end, busy;
    uint64_t count, bytes;
};

struct merging {
    struct stretch *open; /* for each track and kind */
    json_t *events;       /* NULL while only counting */
    size_t count;
    double resolution;
};

static const char *event_name(const struct event *event)
{
    return event->shape ? event->shape->kernel->name : kind_name(event->kind);
}

static json_t *track_name(const struct recording *recording, size_t index)
{
    const struct track *track = track_at(recording, index);
    struct text name = { 0 };
    if (index && recording->logs.count > 1)
        text_printf(&name, "process %zu ", track->process);
    if (index)
        text_printf(&name, "queue %u: %s", track->queue, track->device);
    json_t *string = json_text(index ? text_view(&name) : "host");
    text_free(&name);
    return string;
}

static void close_stretch(struct merging *merging, size_t lane)
{
    struct stretch *stretch = &merging->open[lane];
    if (stretch->count && merging->count++ < MAX_EVENTS && merging->events) {
        json_t *event = append_object(merging->events);
        put_integer(event, "track", (int64_t)(lane / KINDS));
        put_string(event, "kind", kind_name((int)(lane % KINDS)));
        put_string(event, "name", stretch->name);
        put_number(event, "start_s", stretch->start);
        put_number(event, "duration_s", stretch->end - stretch->start);
        put_integer(event, "bytes", (int64_t)stretch->bytes);
        put_integer(event, "count", (int64_t)stretch->count);
        put_number(event, "busy_s", stretch->busy);
    }
    *stretch = (struct stretch){ 0 };
}

static bool merge(void *context, const struct event *event)
{
    struct merging *merging = context;
    if (event->kind == EVENT_WAIT || isnan(event->start))
        return true;
    size_t lane = event->track * KINDS + (size_t)event->kind;
    struct stretch *stretch = &merging->open[lane];
    if (fmax(stretch->end, event->end) - fmin(stretch->start, event->start) >= merging->resolution)
        close_stretch(merging, lane);
    if (!stretch->count++)
        *stretch = (struct stretch){ event_name(event), event->start, event->end, .count = 1 };
    if (!same(stretch->name, event_name(event)))
        stretch->name = "several";
    stretch->start = fmin(stretch->start, event->start);
    stretch->end = fmax(stretch->end, event->end);
    stretch->busy += event->end - event->start;
    stretch->bytes += event->bytes;
    return true;
}

static bool merge_all(struct merging *merging, const struct recording *recording,
                      clroof_error *error)
{
    merging->count = 0;
    bool walked = recording_walk(recording, merge, merging, error);
    for (size_t lane = 0; lane < recording->tracks.count * KINDS; lane++)
        close_stretch(merging, lane);
    return walked;
}

json_t *timeline_json(const struct recording *recording, clroof_error *error)
{
    struct merging merging = { calloc(recording->tracks.count * KINDS, sizeof *merging.open) };
    bool going = merging.open || fail_memory(error);
    while (going && (going = merge_all(&merging, recording, error)) && merging.count > MAX_EVENTS &&
           merging.resolution < recording->duration_s)
        merging.resolution = fmax(3 * merging.resolution, recording->duration_s / MAX_EVENTS);

    json_t *timeline = json_object();
    put_number(timeline, "duration_s", recording->duration_s);
    put_flag(timeline, "merged", merging.resolution > 0);
    for (size_t i = 0; i < recording->tracks.count; i++)
        json_array_append_new(put_list(timeline, "tracks"), track_name(recording, i));
    merging.events = put_list(timeline, "events");
    if (!going || !merge_all(&merging, recording, error)) {
        json_decref(timeline);
        timeline = NULL;
    }
    free(merging.open);
    return timeline;
}

static void write_value(FILE *file, json_t *value)
{
    json_dumpf(value, file, JSON_ENCODE_ANY | JSON_COMPACT);
    json_decref(value);
}

/* The host's events go on thread 0 of their process, and a queue's on the track's number. */
static bool write_event(void *context, const struct event *event)
{
    FILE *file = context;
    if (isnan(event->start))
        return true;
    fprintf(file, ",\n{\"ph\":\"X\",\"pid\":%zu,\"tid\":%zu,\"ts\":%.3f,\"dur\":%.3f,",
            event->process, event->track, event->start * 1e6, (event->end - event->start) * 1e6);
    fprintf(file, "\"cat\":\"%s\",\"name\":", kind_name(event->kind));
    write_value(file, json_text(event_name(event)));
    if (event->kind == COMMAND_KERNEL) {
        const struct shape_record *sizes = &event->shape->sizes;
        fputs(",\"args\":", file);
        write_value(file,
                    json_pack("{so so}", "global", sizes_json(sizes->global, sizes->dimensions),
                              "local", sizes_json(sizes->local, sizes->dimensions)));
        if (event->flags & FLAG_SKIPPED)
            fputs(",\"estimated\":true", file);
    } else if (event->bytes) {
        fprintf(file, ",\"args\":{\"bytes\":%llu}", (unsigned long long)event->bytes);
    }
    fputc('}', file);
    return true;
}

static void write_thread(FILE *file, const struct recording *recording, size_t process,
                         size_t track)
{
    fputs(",\n", file);
    write_value(file, json_pack("{ss sI sI ss s{so}}", "ph", "M", "pid", (json_int_t)process, "tid",
                                (json_int_t)track, "name", "thread_name", "args", "name",
                                track_name(recording, track)));
}

bool timeline_write_trace(const struct recording *recording, const char *path, clroof_error *error)
{
    FILE *file = fopen(path, "we");
    if (!file)
        return fail(error, CLROOF_INPUT, "cannot write %s: %s", path, strerror(errno));
    fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n"
          "{\"ph\":\"M\",\"pid\":1,\"name\":\"process_name\",\"args\":{\"name\":\"OpenCL\"}}",
          file);
    for (size_t process = 1; process <= recording->logs.count; process++)
        write_thread(file, recording, process, 0);
    for (size_t i = 1; i < recording->tracks.count; i++)
        write_thread(file, recording, track_at(recording, i)->process, i);
    bool walked = recording_walk(recording, write_event, file, error);
    fputs("\n]}\n", file);
    bool spoilt = ferror(file);
    if (fclose(file) != 0 || spoilt)
        return fail(error, CLROOF_SYSTEM, "cannot write %s: %s", path, strerror(errno));
    return walked;
}
