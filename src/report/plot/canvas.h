/* Drawing in SVG, with text that is measured without a font and kept clear of other text. Colours
 * are classes in plot.css. */
#pragma once

#include "report/page/page.h"

/* A rectangle by its centre, turned clockwise by `angle` radians. */
struct box {
    double x, y, width, height, angle;
};

struct obstacle {
    struct box box;
    bool is_line;
};

enum medium { MEDIUM_DESK, MEDIUM_PHONE, MEDIUM_PAPER };

struct canvas {
    struct page *page;
    GString *body;
    double width;  /* given */
    double height; /* grows with the drawing */
    bool narrow;   /* for a phone */
    bool alone;    /* in a file of its own, with no page to say what it is about */
    /* What labels keep off: other labels and marks, and lines if they can. */
    LIST(struct obstacle) obstacles;
};

struct drawing {
    const char *body; /* lasts as long as the page */
    double width, height;
};

/* The height is 0 if there was nothing to draw. */
struct drawing canvas_paint(struct page *page, enum medium medium, const struct figure *figure);

/* Wipes the drawing, for another try. */
void canvas_clear(struct canvas *canvas);

const char *tone_class(enum tone tone);

void draw_line(struct canvas *canvas, double x0, double y0, double x1, double y1,
               const char *class);

/* `tip` is shown on hovering, unless it is "". */
void draw_rect(struct canvas *canvas, double x, double y, double width, double height,
               const char *class, const char *tip);

/* Shapes tell series apart on grey paper. */
void draw_mark(struct canvas *canvas, double x, double y, size_t shape, double radius,
               const char *class);

/* Wraps what is drawn between the two in a tooltip, and a link to a kernel's section if not 0. */
void canvas_group(struct canvas *canvas, const char *tip, size_t section);
void canvas_ungroup(struct canvas *canvas, size_t section);

enum { LINE_HEIGHT = 14 };

bool boxes_overlap(const struct box *a, const struct box *b);
void canvas_reserve(struct canvas *canvas, struct box box);

/* One that labels keep off. */
void draw_avoided_line(struct canvas *canvas, double x0, double y0, double x1, double y1,
                       const char *class);

/* How many lines `box` crosses, or INFINITY if it meets a label or a mark. */
double canvas_clutter(const struct canvas *canvas, struct box box);

/* Every text is drawn at exactly this width, whichever font the viewer has. */
double label_width(const char *text);

/* `text`, with its middle left out if it is wider than `width`. */
const char *label_fit(struct page *page, const char *text, double width);

enum anchor { ANCHOR_START, ANCHOR_MIDDLE, ANCHOR_END };

/* `y` is the middle of the line of text. */
struct box label_box(double x, double y, enum anchor anchor, const char *text);
void draw_label(struct canvas *canvas, struct box box, const char *class, const char *text);
void draw_text(struct canvas *canvas, double x, double y, enum anchor anchor, const char *class,
               const char *text);

/* As draw_text(), unless that would cover another label or leave the canvas. */
void draw_text_if_clear(struct canvas *canvas, double x, double y, enum anchor anchor,
                        const char *class, const char *text);

/* Labels the mark at (x, y) in the nearest clear place inside `area` and within `reach`, with a
 * line to it if that is not beside it. False if there is none. */
bool draw_label_near(struct canvas *canvas, double x, double y, const struct box *area,
                     double reach, const char *class, const char *text);

/* Adds a legend under what is drawn. Entries without a class have no mark, and line up. */
struct key {
    const char *text, *class;
    size_t shape;
};
void draw_legend(struct canvas *canvas, double left, const struct key *keys, size_t count);
