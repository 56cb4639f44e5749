/* The roofline: ceilings as lines on log-log axes, and kernels as points under them. */
#pragma once

#include "report/page/page.h"
#include "result/roof.h"
#include "result/roofline.h"

struct spot {
    const struct roofline_point *place;
    double seconds;
    const char *label, *headline;
    const char *group; /* what its tone means, for the legend */
    enum tone tone;
    size_t section;
};

struct roofline_plot {
    bool has_kernels; /* though perhaps none has a spot */
    LIST(struct spot) spots;
    MAP(const struct roof *) roofs; /* at most COLOURS, toned by their order; any may be NULL */
};

painter paint_roofline;
