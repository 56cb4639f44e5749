#include "command/profile/timeline.h"

#include "command/profile/events.h"

enum { MAX_EVENTS = 4000 };

struct merging {
    struct event_timeline *timeline;
    struct arena *arena;
    struct timeline_event *open; /* for each track and kind */
    size_t count;                /* of those closed, whether or not they found room */
    double resolution;
};

static void close_stretch(struct merging *merging, struct timeline_event *stretch)
{
    if (stretch->count && merging->count++ < MAX_EVENTS)
        LIST_ADD(merging->arena, &merging->timeline->events, *stretch);
    stretch->count = 0;
}

static void merge(void *context, const struct event *event)
{
    struct merging *merging = context;
    if (event->kind == EVENT_WAIT || isnan(event->start))
        return;
    struct timeline_event *stretch = &merging->open[event->track * EVENT_KINDS + event->kind];
    double start = fmin(stretch->start_s, event->start);
    double end = fmax(stretch->start_s + stretch->duration_s, event->end);
    if (!stretch->count || end - start >= merging->resolution) {
        close_stretch(merging, stretch);
        *stretch = (struct timeline_event){ event->track, event->kind, event_name(event) };
        start = event->start;
        end = event->end;
    }
    if (strcmp(stretch->name, event_name(event)) != 0)
        stretch->name = "several";
    stretch->start_s = start;
    stretch->duration_s = end - start;
    stretch->count++;
    stretch->busy_s += event->end - event->start;
    stretch->bytes += (double)event->bytes;
}

bool timeline_make(const struct recording *recording, struct event_timeline *timeline,
                   clroof_error *error)
{
    timeline->duration_s = recording->duration_s;
    LIST_EACH (track, &recording->tracks)
        LIST_ADD(recording->arena, &timeline->tracks, track_name(recording, *track));
    size_t open_count = recording->tracks.count * EVENT_KINDS;
    g_autofree struct timeline_event *open = g_new0(struct timeline_event, open_count);
    struct merging merging = { timeline, recording->arena, open };
    while (events_walk(recording, merge, &merging, error)) {
        for (size_t i = 0; i < open_count; i++)
            close_stretch(&merging, &open[i]);
        if (merging.count <= MAX_EVENTS || merging.resolution >= recording->duration_s)
            return true;
        merging.resolution = fmax(3 * merging.resolution, recording->duration_s / MAX_EVENTS);
        merging.count = timeline->events.count = 0;
        timeline->merged = true;
    }
    return false;
}
