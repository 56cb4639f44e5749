/* Drawing in SVG. Colours are classes in plot.css. */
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
    GArray *obstacles;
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
