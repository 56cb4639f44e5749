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

const char *level_name(const struct roofline_level *level);
const char *cache_name(struct page *page, const struct roof *roof, size_t index);

/* "FLOP/s", or "IOP/s" under the integer ceiling. */
const char *rate_unit(enum arithmetic kind);

/* Under another device's roof, a kernel stands at the most that it could reach there. */
double roofline_height(const struct roofline_point *place);
