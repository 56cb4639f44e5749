#include "report/plot/bars.h"

#include <math.h>

#include "report/page/words.h"

void paint_bars(struct canvas *canvas, const void *subject)
{
    enum { ROW = 22, MAX_BARS = 200 };
    const struct bar_chart *plot = subject;
    const struct bar *bars = plot->bars.items;
    size_t count = MIN(plot->bars.count, MAX_BARS);
    struct axis axis = plot->axis;
    double names = 0, remarks = 0;
    for (size_t i = 0; i < count; i++) {
        axis_include(&axis, bars[i].value);
        names = fmin(fmax(names, label_width(bars[i].name)), canvas->width * 0.36);
        remarks = fmin(fmax(remarks, label_width(bars[i].remark)), canvas->width * 0.3);
    }
    if (!(axis.high > 0))
        return;
    axis_include(&axis, 0);
    axis_include(&axis, plot->level);
    axis_settle(&axis, names + 10, canvas->width - remarks - 8);
    double bottom = (double)count * ROW + 4, level = axis_place(&axis, plot->level);
    draw_x_axis(canvas, &axis, 0, bottom);
    if (plot->level > 0)
        draw_line(canvas, level, 0, level, bottom, "line thin dashed faint");
    for (size_t i = 0; i < count; i++) {
        double y = ((double)i + 0.5) * ROW;
        double x = axis_takes(&axis, bars[i].value) ? axis_place(&axis, bars[i].value) : axis.from;
        draw_text(canvas, names, y, ANCHOR_END, "", label_fit(canvas->page, bars[i].name, names));
        draw_rect(canvas, axis.from, y - 7, x - axis.from, 14,
                  compose(canvas->page, "solid %s", tone_class(bars[i].tone)), bars[i].name);
        draw_text(canvas, x + 6, y, ANCHOR_START, "halo",
                  label_fit(canvas->page, bars[i].remark, remarks));
    }
}
