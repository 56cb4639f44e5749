#include "report/plot/ceilings.h"

#include "base/text.h"
#include "report/page/escape.h"
#include "report/page/words.h"
#include "report/plot/roof_terms.h"

static bool any_spot_does(const struct roofline_plot *plot, enum arithmetic kind)
{
    LIST_EACH (spot, &plot->spots)
        if (spot->place->kind == kind)
            return true;
    return false;
}

static bool any_spot_fits(const struct roofline_plot *plot, const char *cache)
{
    LIST_EACH (spot, &plot->spots)
        if (text_equal(roofline_home(spot->place).cache, cache))
            return true;
    return false;
}

static void add_ceiling(struct page *page, struct roof_lines *all, const char *name, double rate,
                        const char *unit, const char *class)
{
    if (!is_plottable(rate) || all->count == MAX_ROOF_LINES)
        return;
    bool sloping = text_equal(unit, "B/s");
    all->list[all->count++] =
        (struct roof_line){ compose(page, "%s %s", name, as_scaled(page, rate, unit)),
                            join(page, " ", class, all->class), rate, sloping };
    all->top = sloping ? all->top : fmax(all->top, rate);
    all->fastest = sloping ? fmax(all->fastest, rate) : all->fastest;
    all->slowest = sloping ? fmin(all->slowest, rate) : all->slowest;
}

static void add_flat_ceilings(struct page *page, const struct roofline_plot *plot,
                              const struct roof *roof, struct roof_lines *all)
{
    const struct flat {
        enum arithmetic kind;
        double rate;
    } flats[] = { { ARITHMETIC_FP32, roof->flops.fp32 },
                  { ARITHMETIC_FP64, roof->flops.fp64 },
                  { ARITHMETIC_FP16, roof->flops.fp16 },
                  { ARITHMETIC_INT32, roof->int_ops.int32 } };
    bool any_used = false;
    for (size_t i = 0; i < COUNT(flats); i++)
        any_used |= any_spot_does(plot, flats[i].kind) && is_plottable(flats[i].rate);
    for (const struct flat *flat = flats; flat < flats + COUNT(flats); flat++) {
        bool used = any_used ? any_spot_does(plot, flat->kind) : flat == flats;
        if (used || (!any_used && plot->roofs.count == 1))
            add_ceiling(page, all, WORD(arithmetic, flat->kind), flat->rate, rate_unit(flat->kind),
                        used ? "" : "thin");
    }
    const struct roofline_point *only = plot->spots.count == 1 ? plot->spots.items->place : NULL;
    if (only && only->mix_peak < 0.95 * only->peak)
        add_ceiling(page, all, "this mix", only->mix_peak, rate_unit(only->kind), "thin dashed");
}

struct roof_lines ceilings_of(struct page *page, const struct roofline_plot *plot, size_t which)
{
    const struct roof *roof = plot->roofs.items[which].value;
    if (!roof)
        return (struct roof_lines){ 0 };
    bool alone = plot->roofs.count == 1;
    struct roof_lines all = { .top = NAN, .fastest = NAN, .slowest = NAN };
    all.class = alone ? "" : tone_class(which);
    add_ceiling(page, &all, "DRAM", roof->bandwidth.dram, "B/s", "");
    add_flat_ceilings(page, plot, roof, &all);
    double last = INFINITY;
    for (size_t i = 0; i < roof->caches.count && i < 4; i++) {
        const char *name = cache_name(page, roof, i);
        double bandwidth = roof->caches.items[i].bandwidth;
        /* A slope hard by the last one would have no room for its label. */
        if (!any_spot_fits(plot, name) && !(alone && bandwidth < last / 1.4))
            continue;
        add_ceiling(page, &all, name, bandwidth, "B/s", alone ? "thin faint" : "thin dashed");
        last = bandwidth;
    }
    if (alone)
        add_ceiling(page, &all, "local", roof->bandwidth.local, "B/s", "thin dashed c3");
    if (isnan(all.top) || isnan(all.fastest))
        all.count = 0;
    return all;
}

void include_ceilings(struct frame *frame, const struct roof_lines *all, bool narrow)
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

void draw_ceilings(struct canvas *canvas, const struct frame *frame, struct roof_lines *all)
{
    const struct axis *x = &frame->x, *y = &frame->y;
    for (struct roof_line *c = all->list; c < all->list + all->count; c++) {
        double from = fmax(x->low, c->sloping ? y->low / c->rate : c->rate / all->fastest);
        double to = c->sloping ? all->top / c->rate : x->high;
        c->x0 = axis_place(x, from);
        c->x1 = axis_place(x, to);
        c->y0 = axis_place(y, c->sloping ? c->rate * from : c->rate);
        c->y1 = axis_place(y, c->sloping ? all->top : c->rate);
        if (c->sloping && c->rate == all->slowest)
            markup(canvas->body, "<path class=\"under %s\" d=\"M%f %fV%fL%f %fH%fV%fZ\"/>\n",
                   all->class, c->x0, y->from, c->y0, c->x1, c->y1, x->to, y->from);
        draw_line(canvas, c->x0, c->y0, c->x1, c->y1, compose(canvas->page, "line %s", c->class));
        canvas_avoid_line(canvas, c->x0, c->y0, c->x1, c->y1);
    }
}

void label_ceiling(struct canvas *canvas, const struct frame *frame, const struct roof_line *c)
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
    const char *class = compose(canvas->page, "halo %s", c->class);
    if (isfinite(least))
        draw_label(canvas, best, class, c->label);
    else
        draw_label_near(canvas, (c->x0 + c->x1) / 2, (c->y0 + c->y1) / 2, &frame->area, 160, class,
                        c->label);
}

const char *rate_title(const struct roofline_plot *plot)
{
    return !plot->spots.count || any_spot_does(plot, ARITHMETIC_INT32) ? "Operations a second"
                                                                       : "FLOP/s";
}
