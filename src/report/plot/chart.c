#include "report/plot/chart.h"

#include "report/page/escape.h"
#include "report/page/words.h"

static bool is_on(const struct chart *chart, const struct chart_point *point)
{
    return axis_takes(&chart->x, point->x) && axis_takes(&chart->y, point->y);
}

static void draw_curve(struct canvas *canvas, const struct chart *chart, const struct frame *frame,
                       size_t index)
{
    const struct series *series = &chart->series[index];
    const struct chart_point *last = NULL;
    LIST_EACH (p, &series->points) {
        if (!is_on(chart, p))
            continue;
        if (last) {
            double x0 = axis_place(&frame->x, last->x), y0 = axis_place(&frame->y, last->y);
            double x1 = axis_place(&frame->x, p->x), y1 = axis_place(&frame->y, p->y);
            draw_line(canvas, x0, y0, x1, y1, compose(canvas->page, "line %s", tone_class(index)));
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
    LIST_EACH (p, &series->points) {
        if (!is_on(chart, p))
            continue;
        double x = axis_place(&frame->x, p->x), y = axis_place(&frame->y, p->y);
        const char *plain = compose(page, "%s: %s", axis_label(page, &chart->x, p->x),
                                    axis_label(page, &chart->y, p->y));
        canvas_group(canvas, p->tip ? p->tip : join(page, "\n", series->name, plain), p->section);
        if (p->chosen) {
            markup(canvas->body, "<circle class=\"chosen c2\" cx=\"%f\" cy=\"%f\" r=\"8\"/>\n", x,
                   y);
            canvas_reserve(canvas, (struct box){ x, y, 18, 18 });
            draw_label_near(canvas, x, y, &frame->area, 60, "halo c2", "best");
        }
        draw_mark(canvas, x, y, index, series->points.count > 16 ? 3 : 4, tone_class(index));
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
        LIST_EACH (p, &series->points) {
            if (!is_on(chart, p))
                continue;
            axis_include(&frame.x, p->x);
            axis_include(&frame.y, p->y);
            points++;
        }
        if (points > before)
            keys[named++] = (struct key){ series->name, tone_class(i), i };
    }
    if (points < 2)
        return;
    axis_include(&frame.y, 0);
    draw_frame(canvas, &frame, canvas->narrow ? 200 : 250);
    for (size_t i = 0; i < chart->series_count; i++)
        draw_curve(canvas, chart, &frame, i);
    LIST_EACH (guide, &chart->guides) {
        if (!(guide->value > frame.x.low && guide->value < frame.x.high))
            continue;
        double x = axis_place(&frame.x, guide->value);
        draw_line(canvas, x, frame.y.from, x, frame.y.to, "line thin dotted faint");
        draw_label_near(canvas, x, frame.y.to + 12, &frame.area, 9, "halo faint",
                        label_fit(canvas->page, guide->name, 120));
    }
    for (size_t i = 0; i < chart->series_count; i++)
        draw_points(canvas, chart, &frame, i);
    draw_legend(canvas, canvas->narrow ? 0 : frame.x.from, keys,
                chart->series_count > 1 ? named : 0);
}
