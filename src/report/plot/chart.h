/* Curves on one frame. */
#pragma once

#include "report/plot/axes.h"

struct chart_point {
    double x, y;
    const char *tip; /* NULL for the plain coordinates */
    size_t section;
    bool chosen;
};

struct chart {
    struct axis x, y;
    struct series {
        const char *name;
        LIST(struct chart_point) points; /* by rising x */
    } series[COLOURS];
    size_t series_count;
    /* Dotted upright lines, such as the sizes of the caches. */
    MAP(double) guides;
};

painter paint_chart;
