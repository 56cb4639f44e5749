/* The roofline: ceilings as lines on log-log axes, and kernels as points under them. */
#include <math.h>

#include "report/describe.h"
#include "report/escape.h"
#include "report/plots.h"

enum { MAX_CEILINGS = 12, MAX_NAMED = 16, MAX_NUMBERED = 80, RADIUS = 5, RING = 8 };

/* Flat for arithmetic, in operations a second; sloping for memory, in bytes a second. */
struct ceiling {
    const char *label, *class;
    double rate;
    bool sloping;
    double x0, y0, x1, y1; /* on the canvas */
};

struct ceilings {
    struct ceiling list[MAX_CEILINGS];
    size_t count;
    double top, fastest, slowest; /* the highest flat one, and the extremes of the sloping */
    const char *class;
};

/* Under another device's roof, a kernel stands at the most that it could reach there. */
static double height_of(const json_t *place)
{
    return get_number(place, get_flag(place, "projected") ? "attainable" : "rate");
}

static bool is_placed(const struct spot *spot)
{
    const json_t *place = get(analysis_of(spot->kernel), "roofline");
    return !has_failed(spot->kernel) && is_plottable(get_number(place, "intensity")) &&
           is_plottable(height_of(place));
}

struct roofline roofline_of(struct page *page, const json_t *root)
{
    const json_t *kernels = get(root, "kernels");
    struct roofline plot = { .roofs = { { get(root, "roof"), roof_name(page, root) } },
                             .roof_count = 1 };
    plot.spots = page_array(page, json_array_size(kernels), sizeof *plot.spots);
    for (size_t i = 0; plot.spots && i < json_array_size(kernels); i++) {
        const json_t *kernel = json_array_get(kernels, i);
        const struct bound *bound = bound_of(kernel);
        const char *params = params_words(page, get(kernel, "params"));
        bool swept = *params && same(get_string(root, "command"), "sweep");
        plot.spots[plot.spot_count++] =
            (struct spot){ kernel, swept ? params : kernel_label(page, kernel),
                           *bound->brief ? bound->brief : "bound unknown", bound->colour };
    }
    return plot;
}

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

static struct ceilings ceilings_of(struct page *page, const struct roofline *plot, size_t which)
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

static void make_room(struct frame *frame, const struct ceilings *all, bool narrow)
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

static void draw_ceilings(struct canvas *canvas, const struct frame *frame, struct ceilings *all)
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

/* Slides the label along its line, over it and then under it, to where it is clearest. */
static void label_ceiling(struct canvas *canvas, const struct frame *frame, const struct ceiling *c)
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
            double cost =
                canvas_clutter(canvas, box) + fabs(along - liked) / 2000 + (side < 0 ? 0.3 : 0);
            if (cost < least && box.y > frame->y.to) {
                least = cost;
                best = box;
            }
        }
    }
    if (isfinite(least))
        draw_label(canvas, best, say(canvas->page, "halo %s", c->class), c->label);
}

static const char *tip_of(struct page *page, const struct spot *spot, const json_t *level)
{
    const json_t *kernel = analysis_of(spot->kernel);
    if (get_flag(kernel, "roofline.projected"))
        return say(page, "%s\nProjected: at best %s", spot->label,
                   known(page, show_time(get_number(kernel, "roofline.least_s"))));
    struct text tip = { 0 };
    text_printf(&tip, "%s\n%s, %s\n%s operations a byte", spot->label,
                known(page, show_time(get_number(kernel, "time.median_s"))),
                show_scaled(get_number(kernel, "roofline.rate"), rate_unit(kernel)).s,
                show_number(get_number(level ? level : get(kernel, "roofline"), "intensity")).s);
    if (level)
        text_printf(&tip, "\n%s: %s%s", level_words(level),
                    show_scaled(get_number(level, "rate"), "B/s").s,
                    around(page, ", ", known(page, show_percent(get_number(level, "share"))),
                           " of its ceiling"));
    else
        text_add(&tip,
                 around(page, "\n", known(page, show_percent(get_number(kernel, "roofline.share"))),
                        " of the roof"));
    text_printf(&tip, "\n%s", bound_of(spot->kernel)->headline);
    return say_text(page, &tip);
}

/* What is drawn for a spot: one dot, or one for each level of memory when it is alone. */
struct dot {
    const struct spot *spot;
    const json_t *level;
    double intensity, rate, x, y;
};

struct dots {
    struct dot *list;
    size_t count;
    bool by_level;
};

static struct dots dots_of(struct page *page, const struct roofline *plot)
{
    enum { MAX_LEVELS = 4 };
    struct dots dots = { page_array(page, plot->spot_count + MAX_LEVELS, sizeof *dots.list) };
    if (!dots.list)
        return dots;
    for (const struct spot *spot = plot->spots; spot < plot->spots + plot->spot_count; spot++) {
        const json_t *place = get(analysis_of(spot->kernel), "roofline");
        if (is_placed(spot))
            dots.list[dots.count++] =
                (struct dot){ spot, NULL, get_number(place, "intensity"), height_of(place) };
    }
    dots.by_level = dots.count == 1;
    const json_t *levels =
        dots.by_level ? get(analysis_of(dots.list[0].spot->kernel), "roofline.levels") : NULL;
    for (size_t i = 0; i < json_array_size(levels) && i < MAX_LEVELS; i++) {
        struct dot dot = dots.list[0];
        dot.level = json_array_get(levels, i);
        dot.intensity = get_number(dot.level, "intensity");

        if (is_plottable(dot.intensity))
            dots.list[i ? dots.count++ : 0] = dot;
    }
    return dots;
}

/* Joins a lone kernel's levels, and shows how far it is under the roof. */
static void draw_guides(struct canvas *canvas, const struct frame *frame, const struct dots *dots)
{
    const struct dot *first = dots->list;
    const char *class = say(canvas->page, "line thin dotted %s", colour_class(first->spot->colour));
    double roof = get_number(analysis_of(first->spot->kernel), "roofline.attainable");
    if (roof > first->rate && roof < frame->y.high)
        draw_line(canvas, first->x, first->y, first->x, axis_place(&frame->y, roof), class);
    for (const struct dot *dot = first + 1; dot < first + dots->count; dot++) {
        draw_line(canvas, first->x, first->y, dot->x, dot->y, class);
        canvas_avoid_line(canvas, first->x, first->y, dot->x, dot->y);
    }
}

static struct key key_of(struct page *page, const struct dots *dots, const struct dot *dot)
{
    size_t colour = dot->spot->colour;
    if (!dot->level)
        return (struct key){ dot->spot->group, colour_class(colour), colour };
    const char *name = get_string(dot->level, "name");
    if (same(name, "local"))
        return (struct key){ "bytes of local memory", "hollow c3", 1 };
    if (same(name, "requested") && dot != dots->list)
        return (struct key){ "bytes with rereads", say(page, "hollow %s", colour_class(colour)) };
    return (struct key){ say(page, "bytes %s",
                             same(name, "dram")    ? "from DRAM"
                             : same(name, "cache") ? "from cache"
                                                   : name),
                         colour_class(colour) };
}

/* Returns how many found no room for their label. */
static size_t draw_dots(struct canvas *canvas, const struct frame *frame, const struct dots *dots,
                        bool named)
{
    struct page *page = canvas->page;
    size_t unlabelled = 0;
    for (size_t i = 0; i < dots->count; i++) {
        const struct dot *dot = &dots->list[i];
        const char *colour = colour_class(dot->spot->colour);
        size_t section = page_section(page, dot->spot->kernel);
        const char *label = named ? label_fit(page, dot->spot->label, canvas->narrow ? 150 : 220)
                                  : say(page, "%zu", i + 1);
        canvas_group(canvas, tip_of(page, dot->spot, dot->level), section);
        if (i < (dots->by_level ? 1 : MAX_NUMBERED))
            unlabelled += !draw_label_near(canvas, dot->x, dot->y, &frame->area, named ? 90 : 160,
                                           say(page, "halo %s", colour), label);
        struct key key = key_of(page, dots, dot);
        draw_mark(canvas, dot->x, dot->y, key.shape, dots->by_level && i ? RING : RADIUS,
                  key.class);
        canvas_ungroup(canvas, section);
    }
    return unlabelled;
}

static void add_key(struct key *keys, size_t *count, struct key key)
{
    for (size_t i = 0; i < *count; i++)
        if (same(keys[i].text, key.text))
            return;
    if (*count < MAX_NUMBERED)
        keys[(*count)++] = key;
}

static void draw_keys(struct canvas *canvas, const struct roofline *plot, const struct dots *dots,
                      double left, bool named)
{
    struct key keys[MAX_NUMBERED];
    size_t count = 0;
    for (size_t i = 0; plot->roof_count > 1 && i < plot->roof_count; i++)
        add_key(keys, &count, (struct key){ plot->roofs[i].name, colour_class(i), i });
    for (size_t i = 0; i < dots->count; i++)
        add_key(keys, &count, key_of(canvas->page, dots, &dots->list[i]));
    draw_legend(canvas, left, keys, count);
    for (count = 0; !named && count < dots->count && count < MAX_NUMBERED; count++)
        keys[count] =
            (struct key){ say(canvas->page, "%zu  %s", count + 1, dots->list[count].spot->label) };
    draw_legend(canvas, left, keys, count);
}

static const char *rate_title(const struct roofline *plot)
{
    return !plot->spot_count || any_spot_has(plot, "roofline.kind", "int32") ? "Operations a second"
                                                                             : "FLOP/s";
}

static bool draw_all(struct canvas *canvas, const struct roofline *plot, struct dots *dots,
                     bool named)
{
    struct frame frame = { { "Arithmetic intensity (operations a byte)", NULL, SCALE_LOG10 },
                           { rate_title(plot), "", SCALE_LOG10 } };
    struct ceilings roofs[COLOURS];
    for (size_t i = 0; i < plot->roof_count; i++) {
        roofs[i] = ceilings_of(canvas->page, plot, i);
        make_room(&frame, &roofs[i], canvas->narrow);
    }
    for (const struct dot *dot = dots->list; dot < dots->list + dots->count; dot++) {
        axis_include(&frame.x, dot->intensity / 1.8);
        axis_include(&frame.x, dot->intensity * 1.5);
        axis_include(&frame.y, dot->rate / 1.6);
        axis_include(&frame.y, dot->rate * 1.2);
    }
    if (!frame.x.used)
        return true;
    /* In a file of its own, nothing else says whose roof this is. */
    if (canvas->page->format == CLROOF_SVG && plot->roof_count == 1) {
        draw_text(canvas, canvas->width - 4, 7, ANCHOR_END, "faint",
                  label_fit(canvas->page, plot->roofs[0].name, canvas->width - 4));
        canvas->height = LINE_HEIGHT;
    }
    draw_frame(canvas, &frame, (canvas->narrow ? 300 : 370) + (dots->count > MAX_NAMED ? 130 : 0));
    for (struct dot *dot = dots->list; dot < dots->list + dots->count; dot++) {
        dot->x = axis_place(&frame.x, dot->intensity);
        dot->y = axis_place(&frame.y, dot->rate);
        double size = 2 * (dots->by_level ? RING : RADIUS) + 2;
        canvas_reserve(canvas, (struct box){ dot->x, dot->y, size, size });
    }
    for (size_t i = 0; i < plot->roof_count; i++)
        draw_ceilings(canvas, &frame, &roofs[i]);
    if (dots->by_level)
        draw_guides(canvas, &frame, dots);
    for (size_t rank = 0; rank < MAX_CEILINGS; rank++)
        for (size_t i = 0; i < plot->roof_count; i++)
            if (rank < roofs[i].count)
                label_ceiling(canvas, &frame, &roofs[i].list[rank]);
    size_t unlabelled = draw_dots(canvas, &frame, dots, named);
    draw_keys(canvas, plot, dots, canvas->narrow ? 0 : frame.x.from, named);
    return !unlabelled;
}

void paint_roofline(struct canvas *canvas, const void *subject)
{
    const struct roofline *plot = subject;
    struct dots dots = dots_of(canvas->page, plot);
    /* A bare roof says nothing about kernels that could not be placed under it. */
    if (!dots.list || (plot->spot_count && !dots.count && plot->roof_count < 2))
        return;
    /* Where names would crowd the plot, numbers stand for them. */
    bool few = dots.count <= (canvas->narrow ? MAX_NAMED / 2 : MAX_NAMED);
    if (few && (draw_all(canvas, plot, &dots, true) || dots.by_level))
        return;
    canvas_clear(canvas);
    draw_all(canvas, plot, &dots, false);
}
