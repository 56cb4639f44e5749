/* A profile's commands along time, a row for the host and for each queue. */
#include <math.h>

#include "report/describe.h"
#include "report/plots.h"

enum { MAX_TRACKS = 24, ROW = 46, BAR = 24, NAMED_KERNELS = 4 };

/* The keys are the kernels with the most time, and then the kinds of event. */
struct palette {
    struct key keys[NAMED_KERNELS + 4];
    bool used[NAMED_KERNELS + 4];
    size_t kernels;
};

static struct palette palette_of(const json_t *root)
{
    static const char *const classes[NAMED_KERNELS] = { "c0", "c3", "c2", "c4" };
    static const struct key kinds[] = { { "other kernels", "c5", 1 },
                                        { "transfers", "c1", 1 },
                                        { "builds", "c6", 1 },
                                        { "copying for clroof", "c7", 1 } };
    struct palette palette = { 0 };
    const json_t *kernels = get(root, "kernels");
    for (size_t i = 0; i < NAMED_KERNELS && i < json_array_size(kernels); i++)
        palette.keys[palette.kernels++] =
            (struct key){ get_string(json_array_get(kernels, i), "name"), classes[i], 1 };
    for (size_t i = 0; i < COUNT(kinds); i++)
        palette.keys[palette.kernels + i] = kinds[i];
    return palette;
}

static size_t key_of(const struct palette *palette, const json_t *event)
{
    const char *kind = get_string(event, "kind");
    if (!same(kind, "kernel"))
        return palette->kernels + (same(kind, "build") ? 2 : same(kind, "capture") ? 3 : 1);
    size_t i = 0;
    while (i < palette->kernels && !same(palette->keys[i].text, get_string(event, "name")))
        i++;
    return i;
}

static const char *tip_of(struct page *page, const json_t *event)
{
    double count = get_number(event, "count"), bytes = get_number(event, "bytes");
    const char *kind = get_string(event, "kind"), *name = get_string(event, "name");
    return say(page, "%s\n%s from %s%s%s", same(kind, name) ? kind : joined(page, kind, " ", name),
               known(page, show_time(get_number(event, "duration_s"))),
               known(page, show_time(get_number(event, "start_s"))),
               bytes > 0 ? say(page, "\n%s", show_scaled(bytes, "B").s) : "",
               count > 1 ? say(page, "\n%.0f commands, busy for %s", count,
                               known(page, show_time(get_number(event, "busy_s"))))
                         : "");
}

static void draw_events(struct canvas *canvas, const json_t *events, double from_s,
                        const struct axis *axis, size_t tracks, struct palette *palette)
{
    struct page *page = canvas->page;
    double painted_to[MAX_TRACKS][COUNT(palette->keys)] = { { 0 } };
    size_t i;
    const json_t *event;
    json_array_foreach (events, i, event) {
        size_t track = (size_t)get_integer(event, "track"), key = key_of(palette, event);
        double start = get_number(event, "start_s") - from_s;
        double end = start + get_number(event, "duration_s");
        if (track >= tracks || !(end >= axis->low && start <= axis->high))
            continue;
        double left = axis_place(axis, fmax(start, axis->low));
        double right = fmax(axis_place(axis, fmin(end, axis->high)), left + 0.8);
        /* Thousands of events may share a pixel, and one of each colour is enough there. */
        if (fabs(right - painted_to[track][key]) < 0.4 && right - left < 1)
            continue;
        painted_to[track][key] = right;
        palette->used[key] = true;
        double top = ((double)track + 1) * ROW - BAR - 4;
        double busy = get_number(event, "busy_s") / (end - start);
        double height = busy < 1 ? fmax(BAR * busy, 4) : BAR;
        draw_rect(canvas, left, top + BAR - height, right - left - (right - left > 4 ? 0.6 : 0),
                  height, say(page, "solid %s", palette->keys[key].class), tip_of(page, event));
    }
}

void paint_timeline(struct canvas *canvas, const void *subject)
{
    const struct timeline *plot = subject;
    const json_t *timeline = get(plot->root, "application.timeline");
    const json_t *names = get(timeline, "tracks"), *events = get(timeline, "events");
    size_t tracks = json_array_size(names) < MAX_TRACKS ? json_array_size(names) : MAX_TRACKS;
    /* Three digits could not tell apart the ticks of a short stretch that starts late. */
    const char *from = known(canvas->page, show_time(plot->from_s));
    struct axis axis = { plot->from_s > 0 ? say(canvas->page, "Time from %s into the run", from)
                                          : "Time since the program started",
                         "s" };
    axis_include(&axis, 0);
    axis_include(&axis, fmax(plot->to_s - plot->from_s, 0));
    if (!tracks || !json_array_size(events) || !(axis.high > axis.low))
        return;
    axis_settle(&axis, 6, canvas->width - 4);
    draw_x_axis(canvas, &axis, 0, (double)tracks * ROW + 2);
    for (size_t i = 0; i < tracks; i++) {
        double top = ((double)i + 1) * ROW - BAR - 4;
        draw_rect(canvas, axis.from, top, axis.to - axis.from, BAR, "blank", "");
        draw_text(
            canvas, axis.from + 2, top - 9, ANCHOR_START, "halo faint",
            label_fit(canvas->page, get_string(json_array_get(names, i), ""), canvas->width - 12));
    }
    struct palette palette = palette_of(plot->root);
    draw_events(canvas, events, plot->from_s, &axis, tracks, &palette);
    size_t count = 0;
    for (size_t i = 0; i < COUNT(palette.keys); i++)
        if (palette.used[i])
            palette.keys[count++] = palette.keys[i];
    draw_legend(canvas, 0, palette.keys, count);
}
