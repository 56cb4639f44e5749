#include "report/plot/axes.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "report/page/words.h"

enum { MAX_TICKS = 64 };

bool is_plottable(double value)
{
    return value > 1e-15 && value < 1e24;
}

bool axis_takes(const struct axis *axis, double value)
{
    return axis->scale == SCALE_LINEAR ? fabs(value) < 1e24 : is_plottable(value);
}

void axis_include(struct axis *axis, double value)
{
    if (!axis_takes(axis, value))
        return;
    axis->low = axis->used ? fmin(axis->low, value) : value;
    axis->high = axis->used ? fmax(axis->high, value) : value;
    axis->used = true;
}

double axis_place(const struct axis *axis, double value)
{
    double share = axis->scale == SCALE_LINEAR
                       ? (value - axis->low) / (axis->high - axis->low)
                       : log(value / axis->low) / log(axis->high / axis->low);
    return axis->from + share * (axis->to - axis->from);
}

static const char *without_idle_zeros(struct page *page, const char *figure)
{
    size_t digits = strspn(figure, "-0123456789."), end = digits;
    if (!memchr(figure, '.', digits))
        return figure;
    while (figure[end - 1] == '0')
        end--;
    return compose(page, "%.*s%s", (int)end - (figure[end - 1] == '.'), figure, figure + digits);
}

const char *axis_label(struct page *page, const struct axis *axis, double value)
{
    static const char *const binary[] = { "B", "KiB", "MiB", "GiB", "TiB" };
    if (value == 0)
        return "0";
    if (text_equal(axis->unit, "B") && axis->scale == SCALE_LOG2) {
        size_t step = 0;
        for (; value >= 1024 && step + 1 < COUNT(binary); step++)
            value /= 1024;
        return without_idle_zeros(page,
                                  compose(page, "%s %s", as_number(page, value), binary[step]));
    }
    if (!axis->unit && value == floor(value) && fabs(value) < 1e9)
        return as_integer(page, value);
    return without_idle_zeros(page, axis->unit ? as_scaled(page, value, axis->unit)
                                               : as_number(page, value));
}

/* 1, 2 or 5 times a power of ten, giving about one tick in `pixels`. */
static double linear_step(const struct axis *axis, double pixels)
{
    double rough = (axis->high - axis->low) / fmax(2, fabs(axis->to - axis->from) / pixels);
    double power = pow(10, floor(log10(rough)));
    return power * (rough > 5 * power ? 10 : rough > 2 * power ? 5 : rough > power ? 2 : 1);
}

void axis_settle(struct axis *axis, double from, double to)
{
    axis->from = from;
    axis->to = to;
    if (!axis->used)
        axis->low = axis->high = 1;
    if (axis->scale == SCALE_LINEAR) {
        if (axis->high - axis->low <= 1e-12 + 1e-9 * fabs(axis->high))
            axis->high = axis->low + fmax(1, fabs(axis->low));
        axis->high += (axis->high - axis->low) * 0.04;
        return;
    }
    double margin = fmax(1.15, pow(axis->high / axis->low, 0.03));
    if (axis->scale == SCALE_LOG10)
        margin = fmax(margin, sqrt(5.1 * axis->low / axis->high));
    axis->low /= margin;
    axis->high *= margin;
}

/* Fills `ticks` with values at least about `pixels` apart, and returns how many. */
static size_t find_ticks(const struct axis *axis, double pixels, double ticks[MAX_TICKS])
{
    size_t count = 0;
    if (axis->scale == SCALE_LINEAR) {
        double step = linear_step(axis, pixels), first = ceil(axis->low / step);
        for (; count < MAX_TICKS && (first + count) * step <= axis->high; count++)
            ticks[count] = (first + count) * step;
        return count;
    }
    double base = axis->scale == SCALE_LOG2 ? 2 : 10;
    double span = fabs(axis_place(axis, axis->low * base) - axis->from);
    int stride = (int)fmax(1, ceil(pixels / span));
    int multiples = base == 10 && span > 3.4 * pixels ? 3 : 1;
    for (int power = (int)floor(log(axis->low) / log(base)); pow(base, power) <= axis->high;
         power++) {
        for (int i = 0; i < multiples && power % stride == 0; i++) {
            double value = pow(base, power) * (i * i + 1); /* 1, 2, 5 */
            if (value >= axis->low && value <= axis->high && count < MAX_TICKS)
                ticks[count++] = value;
        }
    }
    return count;
}

/* The short marks at 2 to 9 in each decade that show an axis to be logarithmic. */
static void draw_minor_ticks(struct canvas *canvas, const struct axis *axis, double edge,
                             bool upright)
{
    if (axis->scale != SCALE_LOG10 || fabs(axis_place(axis, axis->low * 10) - axis->from) < 50)
        return;
    for (int power = (int)floor(log10(axis->low)); pow(10, power) < axis->high; power++) {
        for (int i = 2; i < 10; i++) {
            double value = i * pow(10, power), at = axis_place(axis, value);
            if (value < axis->low || value > axis->high)
                continue;
            if (upright)
                draw_line(canvas, edge, at, edge - 3, at, "axis");
            else
                draw_line(canvas, at, edge, at, edge + 3, "axis");
        }
    }
}

void draw_x_axis(struct canvas *canvas, const struct axis *axis, double top, double bottom)
{
    double ticks[MAX_TICKS];
    size_t count = find_ticks(axis, axis->scale == SCALE_LINEAR ? 70 : 52, ticks);
    for (size_t i = 0; i < count; i++) {
        double x = axis_place(axis, ticks[i]);
        draw_line(canvas, x, top, x, bottom + 4, "grid");
        draw_text_if_clear(canvas, x, bottom + 14, ANCHOR_MIDDLE, "tick",
                           axis_label(canvas->page, axis, ticks[i]));
    }
    draw_minor_ticks(canvas, axis, bottom, false);
    draw_line(canvas, axis->from, bottom, axis->to, bottom, "axis");
    draw_text(canvas, (axis->from + axis->to) / 2, bottom + 33, ANCHOR_MIDDLE, "",
              label_fit(canvas->page, axis->title, axis->to - axis->from));
    canvas->height = bottom + 43;
}

void draw_frame(struct canvas *canvas, struct frame *frame, double height)
{
    /* A phone has no width to spare, so there the title of the y axis goes on top. */
    double top = canvas->height + (canvas->narrow ? 26 : 8), bottom = top + height;
    double ticks[MAX_TICKS], widest = 0;
    axis_settle(&frame->y, bottom, top);
    size_t count = find_ticks(&frame->y, 34, ticks);
    for (size_t i = 0; i < count; i++)
        widest = fmax(widest, label_width(axis_label(canvas->page, &frame->y, ticks[i])));
    double left = widest + (canvas->narrow ? 9 : 32), right = canvas->width - 4;
    axis_settle(&frame->x, left, right);
    frame->area = (struct box){ (left + right) / 2, top + height / 2, right - left, height };

    const char *title =
        label_fit(canvas->page, frame->y.title, canvas->narrow ? canvas->width : height);
    struct box box = label_box(0, top - 17, ANCHOR_START, title);
    if (!canvas->narrow)
        box = (struct box){ 8, frame->area.y, box.width, box.height, -M_PI_2 };
    draw_label(canvas, box, "", title);
    for (size_t i = 0; i < count; i++) {
        double y = axis_place(&frame->y, ticks[i]);
        draw_line(canvas, left - 4, y, right, y, "grid");
        draw_text(canvas, left - 8, y, ANCHOR_END, "tick",
                  axis_label(canvas->page, &frame->y, ticks[i]));
    }
    draw_minor_ticks(canvas, &frame->y, left, true);
    draw_line(canvas, left, top, left, bottom, "axis");
    draw_x_axis(canvas, &frame->x, top, bottom);
}
