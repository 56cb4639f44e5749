/* The lines of a roofline. */
#pragma once

#include "report/plot/axes.h"
#include "report/plot/roofline.h"

enum { MAX_ROOF_LINES = 12 };

/* Flat for arithmetic, in operations a second; sloping for memory, in bytes a second. */
struct roof_line {
    const char *label, *class;
    double rate;
    bool sloping;
    double x0, y0, x1, y1; /* on the canvas */
};

struct roof_lines {
    struct roof_line list[MAX_ROOF_LINES];
    size_t count;
    double top, fastest, slowest; /* the highest flat one, and the extremes of the sloping */
    const char *class;
};

/* Those of one roof that bear on the plot's kernels, the most important first. */
struct roof_lines ceilings_of(struct page *page, const struct roofline_plot *plot, size_t which);

/* What the ceilings and the kernels count, as the title of an axis. */
const char *rate_title(const struct roofline_plot *plot);

/* Widens both axes to show the ceilings. */
void include_ceilings(struct frame *frame, const struct roof_lines *all, bool narrow);
void draw_ceilings(struct canvas *canvas, const struct frame *frame, struct roof_lines *all);

/* Slides the label along its drawn line, over it and then under it, to where it is clearest.
 * Failing that, it stands apart and points to the line. */
void label_ceiling(struct canvas *canvas, const struct frame *frame, const struct roof_line *c);
