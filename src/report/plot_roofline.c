/* The roofline: ceilings as lines on log-log axes, and kernels as points under them. */
#include <math.h>

#include "report/describe.h"
#include "report/plot_ceilings.h"

enum { MAX_NAMED = 16, MAX_NUMBERED = 80, RADIUS = 5, RING = 8 };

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

bool page_roofline(struct page *page, const struct roofline *plot)
{
    if (!page_figure(page, "Roofline", paint_roofline, plot))
        return false;
    const char *idle = "";
    for (const struct spot *spot = plot->spots; spot < plot->spots + plot->spot_count; spot++)
        if (get_number(analysis_of(spot->kernel), "roofline.operations") == 0)
            idle = joined(page, idle, ", ", spot->label);
    page_caption(page, around(page, "Not drawn, since they do no arithmetic: ", idle, "."));
    return true;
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

static bool draw_all(struct canvas *canvas, const struct roofline *plot, struct dots *dots,
                     bool named)
{
    struct frame frame = { { "Arithmetic intensity (operations a byte)", NULL, SCALE_LOG10 },
                           { rate_title(plot), "", SCALE_LOG10 } };
    struct ceilings roofs[COLOURS];
    for (size_t i = 0; i < plot->roof_count; i++) {
        roofs[i] = ceilings_of(canvas->page, plot, i);
        include_ceilings(&frame, &roofs[i], canvas->narrow);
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
