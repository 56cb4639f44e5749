/* Drawing in SVG, with labels that keep clear of each other. Colours are classes in plot.css. */
#ifndef REPORT_CANVAS_H
#define REPORT_CANVAS_H

#include "report/page.h"

enum { LINE_HEIGHT = 14, COLOURS = 8 };

/* A rectangle by its centre, turned clockwise by `angle` radians. */
struct box {
    double x, y, width, height, angle;
};

struct obstacle {
    struct box box;
    bool is_line;
};

struct canvas {
    struct page *page;
    struct text body;
    double width;  /* given */
    double height; /* grows with the drawing; 0 means that there was nothing to draw */
    bool narrow;   /* for a phone */
    /* What labels keep off: other labels and marks, and lines if they can. */
    struct obstacle *obstacles;
    size_t obstacle_count, obstacle_room;
};

typedef void painter(struct canvas *canvas, const void *subject);

/* In HTML, the drawing at a desk's and a phone's width under `heading`. In SVG, the whole file.
 * False if nothing was drawn, as in the other formats. */
bool page_figure(struct page *page, const char *heading, painter *paint, const void *subject);

/* Wipes the drawing, for another try. */
void canvas_clear(struct canvas *canvas);

bool boxes_overlap(const struct box *a, const struct box *b);
void canvas_reserve(struct canvas *canvas, struct box box);

/* How many lines `box` crosses, or INFINITY if it meets a label or a mark. */
double canvas_clutter(const struct canvas *canvas, struct box box);

/* Every text is drawn at exactly this width, whichever font the viewer has. */
double label_width(const char *text);

/* `text`, with its middle left out if it is wider than `width`. */
const char *label_fit(struct page *page, const char *text, double width);

/* The class of a series' colour. */
const char *colour_class(size_t series);

enum anchor { ANCHOR_START, ANCHOR_MIDDLE, ANCHOR_END };

/* `y` is the middle of the line of text. */
struct box label_box(double x, double y, enum anchor anchor, const char *text);
void draw_label(struct canvas *canvas, struct box box, const char *class, const char *text);
void draw_text(struct canvas *canvas, double x, double y, enum anchor anchor, const char *class,
               const char *text);

/* As draw_text(), unless that would cover another label or leave the canvas. */
bool draw_text_if_clear(struct canvas *canvas, double x, double y, enum anchor anchor,
                        const char *class, const char *text);

/* Labels the mark at (x, y) in the nearest clear place inside `area` and within `reach`, with a
 * line to it if that is not beside it. False if there is none. */
bool draw_label_near(struct canvas *canvas, double x, double y, const struct box *area,
                     double reach, const char *class, const char *text);

void draw_line(struct canvas *canvas, double x0, double y0, double x1, double y1,
               const char *class);

/* Has labels keep off a line. */
void canvas_avoid_line(struct canvas *canvas, double x0, double y0, double x1, double y1);

/* `tip` is shown on hovering, unless it is "". */
void draw_rect(struct canvas *canvas, double x, double y, double width, double height,
               const char *class, const char *tip);

/* Shapes tell series apart on grey paper. */
void draw_mark(struct canvas *canvas, double x, double y, size_t shape, double radius,
               const char *class);

/* Wraps what is drawn between the two in a tooltip, and a link to a kernel's section if not 0. */
void canvas_group(struct canvas *canvas, const char *tip, size_t section);
void canvas_ungroup(struct canvas *canvas, size_t section);

/* Adds a legend under what is drawn. Entries without a class have no mark, and line up. */
struct key {
    const char *text, *class;
    size_t shape;
};
void draw_legend(struct canvas *canvas, double left, const struct key *keys, size_t count);

#endif
