/* Written as it is walked, since there may be millions of events. The host's go on thread 0 of
 * their process, and a queue's on the track's number. */
#include "command/profile/chrome_trace.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

#include "base/json.h"
#include "command/profile/events.h"

/* Takes over `value`. */
static void write_after(FILE *file, const char *lead, json_t *value)
{
    fputs(lead, file);
    json_dumpf(value, file, JSON_ENCODE_ANY | JSON_COMPACT);
    json_decref(value);
}

static json_t *sizes_or_null(const struct range *range, const uint64_t *sizes)
{
    return sizes[0] ? json_integers(sizes, range->dimensions) : json_null();
}

static void write_event(void *context, const struct event *event)
{
    FILE *file = context;
    if (isnan(event->start))
        return;
    fprintf(file,
            ",\n{\"ph\":\"X\",\"pid\":%zu,\"tid\":%zu,\"ts\":%.3f,\"dur\":%.3f,\"cat\":\"%s\"",
            event->process, event->track, event->start * 1e6, (event->end - event->start) * 1e6,
            WORD(event_kind, event->kind));
    write_after(file, ",\"name\":", json_text(event_name(event)));
    if (event->kind == EVENT_KERNEL) {
        const struct range *range = &event->shape->range;
        write_after(file, ",\"args\":{\"global\":", sizes_or_null(range, range->global));
        write_after(file, ",\"local\":", sizes_or_null(range, range->local));
        fputs(event->flags & FLAG_SKIPPED ? "},\"estimated\":true" : "}", file);
    } else if (event->bytes) {
        fprintf(file, ",\"args\":{\"bytes\":%" PRIu64 "}", event->bytes);
    }
    fputc('}', file);
}

static void name_thread(FILE *file, size_t process, size_t thread, const char *name)
{
    fprintf(file, ",\n{\"ph\":\"M\",\"pid\":%zu,\"tid\":%zu,\"name\":\"thread_name\"", process,
            thread);
    write_after(file, ",\"args\":{\"name\":", json_text(name));
    fputs("}}", file);
}

bool chrome_trace_write(const struct recording *recording, const char *path, clroof_error *error)
{
    FILE *file = fopen(path, "we");
    if (!file)
        return fail(error, CLROOF_INPUT, "cannot write %s: %s", path, strerror(errno));
    fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n"
          "{\"ph\":\"M\",\"pid\":1,\"name\":\"process_name\",\"args\":{\"name\":\"OpenCL\"}}",
          file);
    struct track *const *tracks = recording->tracks.items;
    LIST_EACH (log, &recording->logs)
        name_thread(file, log->process, 0, track_name(recording, tracks[0]));
    for (size_t i = 1; i < recording->tracks.count; i++)
        name_thread(file, tracks[i]->process, i, track_name(recording, tracks[i]));
    bool walked = events_walk(recording, write_event, file, error);
    fputs("\n]}\n", file);
    bool spoilt = ferror(file);
    if (fclose(file) != 0 || spoilt)
        return fail(error, CLROOF_SYSTEM, "cannot write %s: %s", path, strerror(errno));
    return walked;
}
