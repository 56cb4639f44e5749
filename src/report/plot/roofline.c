#include "report/plot/roofline.h"

#include "base/text.h"
#include "report/page/words.h"
#include "report/plot/ceilings.h"
#include "report/plot/roof_terms.h"

enum { MAX_NAMED = 16, MAX_NUMBERED = 80, RADIUS = 5, RING = 8 };

/* What is drawn for a spot: one dot, or one for each level of memory when it is alone. */
struct dot {
    const struct spot *spot;
    const struct roofline_level *level;
    double intensity, rate, x, y;
};

struct dots {
    LIST(struct dot) list;
    bool by_level;
};

static const char *tip_of(struct page *page, const struct dot *dot)
{
    const struct spot *spot = dot->spot;
    const struct roofline_point *place = spot->place;
    if (place->projected)
        return compose(page, "%s\nProjected: at best %s", spot->label,
                       as_time(page, place->least_s));
    const char *share =
        dot->level ? join(page, ", ",
                          phrase(page, "%s: %s", level_name(dot->level),
                                 as_scaled(page, dot->level->rate, "B/s")),
                          phrase(page, "%s of its ceiling", as_percent(page, dot->level->share)))
                   : phrase(page, "%s of the roof", as_percent(page, place->share));
    return join(page, "\n", spot->label,
                join(page, ", ", as_time(page, spot->seconds),
                     as_scaled(page, place->rate, rate_unit(place->kind))),
                phrase(page, "%s operations a byte", as_number(page, dot->intensity)), share,
                spot->headline);
}

static struct dots dots_of(struct page *page, const struct roofline_plot *plot)
{
    struct dots dots = { 0 };
    LIST_EACH (spot, &plot->spots)
        if (is_plottable(spot->place->intensity) && is_plottable(roofline_height(spot->place)))
            LIST_ADD(&page->arena, &dots.list,
                     { spot, NULL, spot->place->intensity, roofline_height(spot->place) });
    dots.by_level = dots.list.count == 1;
    if (!dots.by_level)
        return dots;
    struct dot lone = dots.list.items[0];
    LIST_EACH (level, &lone.spot->place->levels) {
        struct dot dot = { lone.spot, level, level->intensity, lone.rate };
        if (is_plottable(dot.intensity) && level == lone.spot->place->levels.items)
            dots.list.items[0] = dot;
        else if (is_plottable(dot.intensity))
            LIST_ADD(&page->arena, &dots.list, dot);
    }
    return dots;
}

/* Joins a lone kernel's levels, and shows how far it is under the roof. */
static void draw_guides(struct canvas *canvas, const struct frame *frame, const struct dots *dots)
{
    const struct dot *first = dots->list.items;
    const char *class = compose(canvas->page, "line thin dotted %s", tone_class(first->spot->tone));
    double roof = first->spot->place->attainable;
    if (roof > first->rate && roof < frame->y.high)
        draw_line(canvas, first->x, first->y, first->x, axis_place(&frame->y, roof), class);
    for (const struct dot *dot = first + 1; dot < first + dots->list.count; dot++) {
        draw_line(canvas, first->x, first->y, dot->x, dot->y, class);
        canvas_avoid_line(canvas, first->x, first->y, dot->x, dot->y);
    }
}

static struct key key_of(struct page *page, const struct dot *dot)
{
    enum tone tone = dot->spot->tone;
    if (!dot->level)
        return (struct key){ dot->spot->group, tone_class(tone), tone };
    if (dot->level->name == LEVEL_LOCAL)
        return (struct key){ "bytes of local memory", "hollow c3", 1 };
    if (dot->level->name == LEVEL_REQUESTED)
        return (struct key){ "bytes with rereads", compose(page, "hollow %s", tone_class(tone)) };
    return (struct key){ compose(page, "bytes from %s", level_name(dot->level)), tone_class(tone) };
}

/* Returns how many found no room for their label. */
static size_t draw_dots(struct canvas *canvas, const struct frame *frame, const struct dots *dots,
                        bool named)
{
    struct page *page = canvas->page;
    size_t unlabelled = 0;
    for (size_t i = 0; i < dots->list.count; i++) {
        const struct dot *dot = &dots->list.items[i];
        const char *colour = tone_class(dot->spot->tone);
        size_t section = dot->spot->section;
        const char *label = named ? label_fit(page, dot->spot->label, canvas->narrow ? 150 : 220)
                                  : compose(page, "%zu", i + 1);
        canvas_group(canvas, tip_of(page, dot), section);
        if (i < (dots->by_level ? 1 : MAX_NUMBERED))
            unlabelled += !draw_label_near(canvas, dot->x, dot->y, &frame->area, named ? 90 : 160,
                                           compose(page, "halo %s", colour), label);
        struct key key = key_of(page, dot);
        draw_mark(canvas, dot->x, dot->y, key.shape, dots->by_level && i ? RING : RADIUS,
                  key.class);
        canvas_ungroup(canvas, section);
    }
    return unlabelled;
}

static void add_key(struct key *keys, size_t *count, struct key key)
{
    for (size_t i = 0; i < *count; i++)
        if (text_equal(keys[i].text, key.text))
            return;
    if (*count < MAX_NUMBERED)
        keys[(*count)++] = key;
}

static void draw_keys(struct canvas *canvas, const struct roofline_plot *plot,
                      const struct dots *dots, double left, bool named)
{
    struct key keys[MAX_NUMBERED];
    size_t count = 0;
    for (size_t i = 0; plot->roofs.count > 1 && i < plot->roofs.count; i++)
        add_key(keys, &count, (struct key){ plot->roofs.items[i].name, tone_class(i), i });
    for (size_t i = 0; i < dots->list.count; i++)
        add_key(keys, &count, key_of(canvas->page, &dots->list.items[i]));
    draw_legend(canvas, left, keys, count);
    for (count = 0; !named && count < dots->list.count && count < MAX_NUMBERED; count++)
        keys[count] = (struct key){ compose(canvas->page, "%zu  %s", count + 1,
                                            dots->list.items[count].spot->label) };
    draw_legend(canvas, left, keys, count);
}

static bool draw_all(struct canvas *canvas, const struct roofline_plot *plot, struct dots *dots,
                     bool named)
{
    struct frame frame = { { "Arithmetic intensity (operations a byte)", NULL, SCALE_LOG10 },
                           { rate_title(plot), "", SCALE_LOG10 } };
    struct roof_lines roofs[COLOURS];
    for (size_t i = 0; i < plot->roofs.count; i++) {
        roofs[i] = ceilings_of(canvas->page, plot, i);
        include_ceilings(&frame, &roofs[i], canvas->narrow);
    }
    LIST_EACH (dot, &dots->list) {
        axis_include(&frame.x, dot->intensity / 1.8);
        axis_include(&frame.x, dot->intensity * 1.5);
        axis_include(&frame.y, dot->rate / 1.6);
        axis_include(&frame.y, dot->rate * 1.2);
    }
    if (!frame.x.used)
        return true;
    if (canvas->alone && plot->roofs.count == 1) {
        draw_text(canvas, canvas->width - 4, 7, ANCHOR_END, "faint",
                  label_fit(canvas->page, plot->roofs.items[0].name, canvas->width - 4));
        canvas->height = LINE_HEIGHT;
    }
    draw_frame(canvas, &frame,
               (canvas->narrow ? 300 : 370) + (dots->list.count > MAX_NAMED ? 130 : 0));
    LIST_EACH (dot, &dots->list) {
        dot->x = axis_place(&frame.x, dot->intensity);
        dot->y = axis_place(&frame.y, dot->rate);
        double size = 2 * (dots->by_level ? RING : RADIUS) + 2;
        canvas_reserve(canvas, (struct box){ dot->x, dot->y, size, size });
    }
    for (size_t i = 0; i < plot->roofs.count; i++)
        draw_ceilings(canvas, &frame, &roofs[i]);
    if (dots->by_level)
        draw_guides(canvas, &frame, dots);
    for (size_t rank = 0; rank < MAX_ROOF_LINES; rank++)
        for (size_t i = 0; i < plot->roofs.count; i++)
            if (rank < roofs[i].count)
                label_ceiling(canvas, &frame, &roofs[i].list[rank]);
    size_t unlabelled = draw_dots(canvas, &frame, dots, named);
    draw_keys(canvas, plot, dots, canvas->narrow ? 0 : frame.x.from, named);
    return !unlabelled;
}

void paint_roofline(struct canvas *canvas, const void *subject)
{
    const struct roofline_plot *plot = subject;
    struct dots dots = dots_of(canvas->page, plot);
    /* A bare roof says nothing about kernels that could not be placed under it. */
    if (plot->has_kernels && !dots.list.count && plot->roofs.count < 2)
        return;
    /* Where names would crowd the plot, numbers stand for them. */
    bool few = dots.list.count <= (canvas->narrow ? MAX_NAMED / 2 : MAX_NAMED);
    if (few && (draw_all(canvas, plot, &dots, true) || dots.by_level))
        return;
    canvas_clear(canvas);
    draw_all(canvas, plot, &dots, false);
}
