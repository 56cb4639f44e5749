#include "report/plot/timeline.h"

#include "base/text.h"
#include "report/page/words.h"
#include "report/plot/axes.h"

enum { MAX_TRACKS = 24, ROW = 46, BAR = 24, NAMED_KERNELS = 4 };

/* The keys are the kernels with the most time, and then the kinds of event. */
enum { OTHER_KERNELS = NAMED_KERNELS, TRANSFERS, BUILDS, CAPTURE, KEYS };

static const struct key palette[KEYS] = {
    { "", "c0" },
    { "", "c3" },
    { "", "c2" },
    { "", "c4" },
    { "other kernels", "c5" },
    { "transfers", "c1" },
    { "builds", "c6" },
    { "copying for clroof", "c7" },
};

static size_t key_of(const kernel_list *kernels, const struct timeline_event *event)
{
    if (event->kind != EVENT_KERNEL)
        return event->kind == EVENT_BUILD     ? BUILDS
               : event->kind == EVENT_CAPTURE ? CAPTURE
                                              : TRANSFERS;
    for (size_t i = 0; i < MIN(kernels->count, NAMED_KERNELS); i++)
        if (text_equal(kernels->items[i].name, event->name))
            return i;
    return OTHER_KERNELS;
}

static const char *tip_of(struct page *page, const struct timeline_event *event)
{
    const char *kind = WORD(event_kind, event->kind);
    return join(
        page, "\n", join(page, " ", kind, text_equal(kind, event->name) ? "" : event->name),
        phrase(page, "%s from %s", as_time(page, event->duration_s), as_time(page, event->start_s)),
        event->bytes > 0 ? as_scaled(page, event->bytes, "B") : "",
        event->count > 1 ? phrase(page, "%s, busy for %s", counted(page, event->count, "command"),
                                  as_time(page, event->busy_s))
                         : "");
}

static void draw_events(struct canvas *canvas, const struct stretch *plot, const struct axis *axis,
                        size_t tracks, bool used[KEYS])
{
    struct page *page = canvas->page;
    double painted_to[MAX_TRACKS][KEYS] = { { 0 } };
    LIST_EACH (event, &plot->timeline->events) {
        size_t track = event->track, key = key_of(plot->kernels, event);
        double start = event->start_s - plot->from_s;
        double end = start + event->duration_s;
        if (track >= tracks || !(end >= axis->low && start <= axis->high))
            continue;
        double left = axis_place(axis, fmax(start, axis->low));
        double right = fmax(axis_place(axis, fmin(end, axis->high)), left + 0.8);
        /* Thousands of events may share a pixel, and one of each colour is enough there. */
        if (fabs(right - painted_to[track][key]) < 0.4 && right - left < 1)
            continue;
        painted_to[track][key] = right;
        used[key] = true;
        double top = ((double)track + 1) * ROW - BAR - 4;
        double busy = event->busy_s / (end - start);
        double height = busy < 1 ? fmax(BAR * busy, 4) : BAR;
        draw_rect(canvas, left, top + BAR - height, right - left - (right - left > 4 ? 0.6 : 0),
                  height, compose(page, "solid %s", palette[key].class), tip_of(page, event));
    }
}

void paint_timeline(struct canvas *canvas, const void *subject)
{
    const struct stretch *plot = subject;
    const string_list *names = &plot->timeline->tracks;
    size_t tracks = MIN(names->count, MAX_TRACKS);
    /* Three digits could not tell apart the ticks of a short stretch that starts late. */
    const char *from = as_time(canvas->page, plot->from_s);
    struct axis axis = { plot->from_s > 0 ? compose(canvas->page, "Time from %s into the run", from)
                                          : "Time since the program started",
                         "s" };
    axis_include(&axis, 0);
    axis_include(&axis, fmax(plot->to_s - plot->from_s, 0));
    if (!tracks || !plot->timeline->events.count || !(axis.high > axis.low))
        return;
    axis_settle(&axis, 6, canvas->width - 4);
    draw_x_axis(canvas, &axis, 0, (double)tracks * ROW + 2);
    for (size_t i = 0; i < tracks; i++) {
        double top = ((double)i + 1) * ROW - BAR - 4;
        draw_rect(canvas, axis.from, top, axis.to - axis.from, BAR, "blank", "");
        draw_text(canvas, axis.from + 2, top - 9, ANCHOR_START, "halo faint",
                  label_fit(canvas->page, names->items[i], canvas->width - 12));
    }
    bool used[KEYS] = { 0 };
    draw_events(canvas, plot, &axis, tracks, used);
    struct key keys[KEYS];
    size_t count = 0;
    for (size_t i = 0; i < KEYS; i++)
        if (used[i])
            keys[count++] =
                (struct key){ i < NAMED_KERNELS ? plot->kernels->items[i].name : palette[i].text,
                              palette[i].class, 1 };
    draw_legend(canvas, 0, keys, count);
}
