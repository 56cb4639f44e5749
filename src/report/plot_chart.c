/* Curves, bars and heat maps. */
#include <math.h>

#include "report/describe.h"
#include "report/escape.h"
#include "report/plots.h"

static bool is_on(const struct chart *chart, const struct point *point)
{
    return axis_takes(&chart->x, point->x) && axis_takes(&chart->y, point->y);
}

static void draw_curve(struct canvas *canvas, const struct chart *chart, const struct frame *frame,
                       size_t index)
{
    const struct series *series = &chart->series[index];
    const struct point *last = NULL;
    for (const struct point *p = series->points; p < series->points + series->count; p++) {
        if (!is_on(chart, p))
            continue;
        if (last) {
            double x0 = axis_place(&frame->x, last->x), y0 = axis_place(&frame->y, last->y);
            double x1 = axis_place(&frame->x, p->x), y1 = axis_place(&frame->y, p->y);
            draw_line(canvas, x0, y0, x1, y1, say(canvas->page, "line %s", colour_class(index)));
            canvas_avoid_line(canvas, x0, y0, x1, y1);
        }
        last = p;
    }
}

static void draw_points(struct canvas *canvas, const struct chart *chart, const struct frame *frame,
                        size_t index)
{
    struct page *page = canvas->page;
    const struct series *series = &chart->series[index];
    for (const struct point *p = series->points; p < series->points + series->count; p++) {
        if (!is_on(chart, p))
            continue;
        double x = axis_place(&frame->x, p->x), y = axis_place(&frame->y, p->y);
        const char *plain = say(page, "%s: %s", axis_label(page, &chart->x, p->x),
                                axis_label(page, &chart->y, p->y));
        canvas_group(canvas, p->tip ? p->tip : joined(page, series->name, "\n", plain), p->section);
        if (p->chosen) {
            markup(&canvas->body, "<circle class=\"chosen c2\" cx=\"%f\" cy=\"%f\" r=\"8\"/>\n", x,
                   y);
            canvas_reserve(canvas, (struct box){ x, y, 18, 18 });
            draw_label_near(canvas, x, y, &frame->area, 60, "halo c2", "best");
        }
        draw_mark(canvas, x, y, index, series->count > 16 ? 3 : 4, colour_class(index));
        canvas_ungroup(canvas, p->section);
    }
}

void paint_chart(struct canvas *canvas, const void *subject)
{
    const struct chart *chart = subject;
    struct frame frame = { chart->x, chart->y };
    struct key keys[COLOURS];
    size_t points = 0, named = 0;
    for (size_t i = 0; i < chart->series_count; i++) {
        const struct series *series = &chart->series[i];
        size_t before = points;
        for (const struct point *p = series->points; p < series->points + series->count; p++) {
            if (!is_on(chart, p))
                continue;
            axis_include(&frame.x, p->x);
            axis_include(&frame.y, p->y);
            points++;
        }
        if (points > before)
            keys[named++] = (struct key){ series->name, colour_class(i), i };
    }
    if (points < 2)
        return;
    axis_include(&frame.y, 0);
    draw_frame(canvas, &frame, canvas->narrow ? 200 : 250);
    for (size_t i = 0; i < chart->series_count; i++)
        draw_curve(canvas, chart, &frame, i);
    for (const struct guide *g = chart->guides; g < chart->guides + chart->guide_count; g++) {
        if (!(g->x > frame.x.low && g->x < frame.x.high))
            continue;
        double x = axis_place(&frame.x, g->x);
        draw_line(canvas, x, frame.y.from, x, frame.y.to, "line thin dotted faint");
        draw_label_near(canvas, x, frame.y.to + 12, &frame.area, 9, "halo faint",
                        label_fit(canvas->page, g->name, 120));
    }
    for (size_t i = 0; i < chart->series_count; i++)
        draw_points(canvas, chart, &frame, i);
    draw_legend(canvas, canvas->narrow ? 0 : frame.x.from, keys,
                chart->series_count > 1 ? named : 0);
}

void paint_bars(struct canvas *canvas, const void *subject)
{
    enum { ROW = 22, MAX_BARS = 200 };
    const struct bars *plot = subject;
    const struct bar *end = plot->bars + (plot->count < MAX_BARS ? plot->count : MAX_BARS);
    struct axis axis = plot->axis;
    double names = 0, remarks = 0;
    for (const struct bar *bar = plot->bars; bar < end; bar++) {
        axis_include(&axis, bar->value);
        names = fmin(fmax(names, label_width(bar->name)), canvas->width * 0.36);
        remarks = fmin(fmax(remarks, label_width(bar->remark)), canvas->width * 0.3);
    }
    if (!(axis.high > 0))
        return;
    axis_include(&axis, 0);
    axis_include(&axis, plot->level);
    axis_settle(&axis, names + 10, canvas->width - remarks - 8);
    double bottom = (double)(end - plot->bars) * ROW + 4, level = axis_place(&axis, plot->level);
    draw_x_axis(canvas, &axis, 0, bottom);
    if (plot->level > 0)
        draw_line(canvas, level, 0, level, bottom, "line thin dashed faint");
    for (const struct bar *bar = plot->bars; bar < end; bar++) {
        double y = ((double)(bar - plot->bars) + 0.5) * ROW;
        double x = axis_takes(&axis, bar->value) ? axis_place(&axis, bar->value) : axis.from;
        draw_text(canvas, names, y, ANCHOR_END, "", label_fit(canvas->page, bar->name, names));
        draw_rect(canvas, axis.from, y - 7, x - axis.from, 14,
                  say(canvas->page, "solid %s", bar->class), bar->name);
        draw_text(canvas, x + 6, y, ANCHOR_START, "halo",
                  label_fit(canvas->page, bar->remark, remarks));
    }
}

static double time_of(const json_t *kernel)
{
    double seconds = get_number(kernel, "time.median_s");
    return !has_failed(kernel) && is_plottable(seconds) ? seconds : NAN;
}

static void draw_heat_cell(struct canvas *canvas, struct box cell, const json_t *kernel,
                           const struct axis *times, bool best)
{
    struct page *page = canvas->page;
    double left = cell.x - cell.width / 2, top = cell.y - cell.height / 2;
    if (!kernel) {
        draw_rect(canvas, left, top, cell.width, cell.height, "blank", "not tried");
        return;
    }
    double seconds = time_of(kernel);
    bool timed = isfinite(seconds);
    int shade = timed ? (int)fmin(7.99 * axis_place(times, seconds), 7) : 0;
    const char *words = timed ? known(page, show_time(seconds)) : bound_of(kernel)->brief;
    size_t section = page_section(page, kernel);
    canvas_group(canvas, say(page, "%s\n%s", kernel_label(page, kernel), words), section);
    draw_rect(canvas, left, top, cell.width, cell.height,
              timed ? say(page, "h%d", shade) : "pale bad", "");
    if (best)
        draw_rect(canvas, left, top, cell.width, cell.height, "chosen c1", "");
    if (label_width(words) + 4 > cell.width)
        words = timed ? "" : "×";
    draw_text_if_clear(canvas, cell.x, cell.y, ANCHOR_MIDDLE,
                       !timed       ? "bad"
                       : shade >= 5 ? "on-deep"
                                    : "on-pale",
                       words);
    canvas_ungroup(canvas, section);
}

static void draw_shades(struct canvas *canvas, double left, const struct axis *times)
{
    enum { SHADES = 8, WIDTH = 14 };
    const char *slowest = known(canvas->page, show_time(times->high));
    double y = canvas->height + 10, x = left + label_width(slowest) + 6;
    draw_text(canvas, left, y, ANCHOR_START, "tick", slowest);
    for (int i = 0; i < SHADES; i++)
        draw_rect(canvas, x + i * WIDTH, y - 5, WIDTH, 10, say(canvas->page, "h%d", i), "");
    draw_text(canvas, x + SHADES * WIDTH + 6, y, ANCHOR_START, "tick",
              known(canvas->page, show_time(times->low)));
    canvas->height = y + 10;
}

void paint_heat_map(struct canvas *canvas, const void *subject)
{
    enum { ROW = 32, TOP = 22 };
    const struct heat_map *map = subject;
    struct page *page = canvas->page;
    struct axis times = { .scale = SCALE_LOG10, .from = 1, .to = 0 };
    for (size_t i = 0; i < map->across.count * map->down.count; i++)
        axis_include(&times, time_of(map->kernels[i]));
    if (!times.used)
        return;
    struct axis shades = times;
    /* Differences within noise must not span the whole range of shades. */
    shades.high = fmax(times.high, times.low * 1.5);
    double left = 20;
    for (size_t row = 0; row < map->down.count; row++)
        left = fmin(fmax(left, label_width(map->down.labels[row]) + 10), 100);
    double width = fmin(140, (canvas->width - left) / (double)map->across.count);
    double bottom = TOP + (double)map->down.count * ROW, across = width * (double)map->across.count;
    draw_text(canvas, 0, 8, ANCHOR_START, "", label_fit(page, map->down.title, canvas->width));
    for (size_t row = 0; row < map->down.count; row++) {
        double y = TOP + ((double)row + 0.5) * ROW;
        draw_text(canvas, left - 8, y, ANCHOR_END, "tick",
                  label_fit(page, map->down.labels[row], left - 10));
        for (size_t i = 0; i < map->across.count; i++) {
            const json_t *kernel = map->kernels[row * map->across.count + i];
            struct box cell = { left + ((double)i + 0.5) * width, y, width - 2, ROW - 2 };
            draw_heat_cell(canvas, cell, kernel, &shades, kernel == map->best);
        }
    }
    for (size_t i = 0; i < map->across.count; i++)
        draw_text_if_clear(canvas, left + ((double)i + 0.5) * width, bottom + 10, ANCHOR_MIDDLE,
                           "tick", label_fit(page, map->across.labels[i], fmax(width - 4, 40)));
    draw_text(canvas, left + across / 2, bottom + 29, ANCHOR_MIDDLE, "",
              label_fit(page, map->across.title, across));
    canvas->height = bottom + 38;
    draw_shades(canvas, left, &shades);
}
