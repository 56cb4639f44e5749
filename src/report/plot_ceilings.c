#include "report/plot_ceilings.h"

#include <math.h>

#include "report/describe.h"
#include "report/escape.h"

static bool any_spot_has(const struct roofline *plot, const char *path, const char *value)
{
    for (size_t i = 0; i < plot->spot_count; i++)
        if (same(get_string(analysis_of(plot->spots[i].kernel), path), value))
            return true;
    return false;
}

static void add_ceiling(struct page *page, struct ceilings *all, const char *name, double rate,
                        const char *unit, const char *class)
{
    if (!is_plottable(rate) || all->count == MAX_CEILINGS)
        return;
    bool sloping = same(unit, "B/s");
    all->list[all->count++] =
        (struct ceiling){ say(page, "%s %s", name, show_scaled(rate, unit).s),
                          joined(page, class, " ", all->class), rate, sloping };
    all->top = sloping ? all->top : fmax(all->top, rate);
    all->fastest = sloping ? fmax(all->fastest, rate) : all->fastest;
    all->slowest = sloping ? fmin(all->slowest, rate) : all->slowest;
}

static void add_flat_ceilings(struct page *page, const struct roofline *plot, const json_t *roof,
                              struct ceilings *all)
{
    static const char *const kinds[][3] = { { "fp32", "flops.fp32", "FLOP/s" },
                                            { "fp64", "flops.fp64", "FLOP/s" },
                                            { "fp16", "flops.fp16", "FLOP/s" },
                                            { "int32", "int_ops.int32", "IOP/s" } };
    bool any_used = false;
    for (size_t i = 0; i < COUNT(kinds); i++)
        any_used |= any_spot_has(plot, "roofline.kind", kinds[i][0]) &&
                    is_plottable(get_number(roof, kinds[i][1]));
    for (size_t i = 0; i < COUNT(kinds); i++) {
        bool used = any_used ? any_spot_has(plot, "roofline.kind", kinds[i][0]) : i == 0;
        if (used || (!any_used && plot->roof_count == 1))
            add_ceiling(page, all, kinds[i][0], get_number(roof, kinds[i][1]), kinds[i][2],
                        used ? "" : "thin");
    }
    const json_t *only = plot->spot_count == 1 ? analysis_of(plot->spots[0].kernel) : NULL;
    double mix = get_number(only, "roofline.mix_peak");
    if (mix < 0.95 * get_number(only, "roofline.peak"))
        add_ceiling(page, all, "this mix", mix, rate_unit(only), "thin dashed");
}

struct ceilings ceilings_of(struct page *page, const struct roofline *plot, size_t which)
{
    const json_t *roof = plot->roofs[which].roof, *caches = get(roof, "caches");
    bool alone = plot->roof_count == 1;
    struct ceilings all = { .top = NAN, .fastest = NAN, .slowest = NAN };
    all.class = alone ? "" : colour_class(which);
    add_ceiling(page, &all, "DRAM", get_number(roof, "bandwidth.dram"), "B/s", "");
    add_flat_ceilings(page, plot, roof, &all);
    double last = INFINITY;
    for (size_t i = 0; i < json_array_size(caches) && i < 4; i++) {
        const char *name = cache_name(page, caches, i);
        double bandwidth = get_number(json_array_get(caches, i), "bandwidth");
        /* A slope hard by the last one would have no room for its label. */
        if (!any_spot_has(plot, "roofline.levels.0.cache", name) &&
            !(alone && bandwidth < last / 1.4))
            continue;
        add_ceiling(page, &all, name, bandwidth, "B/s", alone ? "thin faint" : "thin dashed");
        last = bandwidth;
    }
    if (alone)
        add_ceiling(page, &all, "local", get_number(roof, "bandwidth.local"), "B/s",
                    "thin dashed c3");
    if (isnan(all.top) || isnan(all.fastest))
        all.count = 0;
    return all;
}

void include_ceilings(struct frame *frame, const struct ceilings *all, bool narrow)
{
    if (!all->count)
        return;
    /* The flat ceilings need length for their labels, and the slopes height. */
    axis_include(&frame->x, all->top / all->slowest * (narrow ? 60 : 10));
    axis_include(&frame->x, all->top / all->fastest / 16);
    axis_include(&frame->y, all->top * 1.6);
    axis_include(&frame->y, all->top / 40);
    for (size_t i = 0; i < all->count; i++)
        if (!all->list[i].sloping)
            axis_include(&frame->y, all->list[i].rate / 1.3);
}

void draw_ceilings(struct canvas *canvas, const struct frame *frame, struct ceilings *all)
{
    const struct axis *x = &frame->x, *y = &frame->y;
    for (struct ceiling *c = all->list; c < all->list + all->count; c++) {
        double from = fmax(x->low, c->sloping ? y->low / c->rate : c->rate / all->fastest);
        double to = c->sloping ? all->top / c->rate : x->high;
        c->x0 = axis_place(x, from);
        c->x1 = axis_place(x, to);
        c->y0 = axis_place(y, c->sloping ? c->rate * from : c->rate);
        c->y1 = axis_place(y, c->sloping ? all->top : c->rate);
        if (c->sloping && c->rate == all->slowest)
            markup(&canvas->body, "<path class=\"under %s\" d=\"M%f %fV%fL%f %fH%fV%fZ\"/>\n",
                   all->class, c->x0, y->from, c->y0, c->x1, c->y1, x->to, y->from);
        draw_line(canvas, c->x0, c->y0, c->x1, c->y1, say(canvas->page, "line %s", c->class));
        canvas_avoid_line(canvas, c->x0, c->y0, c->x1, c->y1);
    }
}

void label_ceiling(struct canvas *canvas, const struct frame *frame, const struct ceiling *c)
{
    double length = hypot(c->x1 - c->x0, c->y1 - c->y0), least = INFINITY;
    double liked = c->sloping ? 0.6 * length : length;
    struct box box = label_box(0, 0, ANCHOR_MIDDLE, c->label), best = box;
    box.angle = atan2(c->y1 - c->y0, c->x1 - c->x0);
    for (int side = 1; side >= -1; side -= 2) {
        for (int slid = 4; slid + box.width < length; slid += 6) {
            double along = length - slid - box.width / 2;
            box.x = c->x0 + along * cos(box.angle) + side * 9 * sin(box.angle);
            box.y = c->y0 + along * sin(box.angle) - side * 9 * cos(box.angle);
            struct box padded = box;
            padded.width += 16;
            double cost =
                canvas_clutter(canvas, padded) + fabs(along - liked) / 2000 + (side < 0 ? 0.3 : 0);
            if (cost < least && box.y > frame->y.to) {
                least = cost;
                best = box;
            }
        }
    }
    const char *class = say(canvas->page, "halo %s", c->class);
    if (isfinite(least))
        draw_label(canvas, best, class, c->label);
    else
        draw_label_near(canvas, (c->x0 + c->x1) / 2, (c->y0 + c->y1) / 2, &frame->area, 160, class,
                        c->label);
}

const char *rate_title(const struct roofline *plot)
{
    return !plot->spot_count || any_spot_has(plot, "roofline.kind", "int32") ? "Operations a second"
                                                                             : "FLOP/s";
}
