/* Text on a canvas: measuring it without a font, and finding room for it. */
#pragma once

#include "report/plot/canvas.h"

enum { LINE_HEIGHT = 14 };

bool boxes_overlap(const struct box *a, const struct box *b);
void canvas_reserve(struct canvas *canvas, struct box box);

/* Has labels keep off a line. */
void canvas_avoid_line(struct canvas *canvas, double x0, double y0, double x1, double y1);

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
bool draw_text_if_clear(struct canvas *canvas, double x, double y, enum anchor anchor,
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
