#include "report/plot/chart.h"

#include "report/page/escape.h"
#include "report/page/words.h"

static void draw_curve(struct canvas *canvas, const struct frame *frame,
                       const struct series *series, size_t index)
{
    const struct chart_point *p = series->points.items;
    for (size_t i = 1; i < series->points.count; i++)
        draw_avoided_line(canvas, axis_place(&frame->x, p[i - 1].x),
                          axis_place(&frame->y, p[i - 1].y), axis_place(&frame->x, p[i].x),
                          axis_place(&frame->y, p[i].y),
                          compose(canvas->page, "line %s", tone_class(index)));
}

static void draw_points(struct canvas *canvas, const struct frame *frame,
                        const struct series *series, size_t index)
{
    struct page *page = canvas->page;
    LIST_EACH (p, &series->points) {
        double x = axis_place(&frame->x, p->x), y = axis_place(&frame->y, p->y);
        const char *plain = compose(page, "%s: %s", axis_label(page, &frame->x, p->x),
                                    axis_label(page, &frame->y, p->y));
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
    struct series shown[COLOURS] = { 0 };
    size_t points = 0, named = 0;
    for (size_t i = 0; i < chart->series_count; i++) {
        shown[i].name = chart->series[i].name;
        LIST_EACH (p, &chart->series[i].points) {
            if (!axis_takes(&frame.x, p->x) || !axis_takes(&frame.y, p->y))
                continue;
            axis_include(&frame.x, p->x);
            axis_include(&frame.y, p->y);
            LIST_ADD(&canvas->page->arena, &shown[i].points, *p);
        }
        points += shown[i].points.count;
        if (shown[i].points.count)
            keys[named++] = (struct key){ shown[i].name, tone_class(i), i };
    }
    if (points < 2)
        return;
    axis_include(&frame.y, 0);
    draw_frame(canvas, &frame, canvas->narrow ? 200 : 250);
    for (size_t i = 0; i < chart->series_count; i++)
        draw_curve(canvas, &frame, &shown[i], i);
    LIST_EACH (guide, &chart->guides) {
        if (!(guide->value > frame.x.low && guide->value < frame.x.high))
            continue;
        double x = axis_place(&frame.x, guide->value);
        draw_line(canvas, x, frame.y.from, x, frame.y.to, "line thin dotted faint");
        draw_label_near(canvas, x, frame.y.to + 12, &frame.area, 9, "halo faint",
                        label_fit(canvas->page, guide->name, 120));
    }
    for (size_t i = 0; i < chart->series_count; i++)
        draw_points(canvas, &frame, &shown[i], i);
    draw_legend(canvas, canvas->narrow ? 0 : frame.x.from, keys,
                chart->series_count > 1 ? named : 0);
}
