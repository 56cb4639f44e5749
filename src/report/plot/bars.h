/* Bars from zero, one under the other. */
#pragma once

#include "report/plot/axes.h"

struct bar {
    const char *name, *remark;
    enum tone tone;
    double value;
};

struct bar_chart {
    struct axis axis;
    double level; /* where a line crosses them all, unless 0 */
    LIST(struct bar) bars;
};

painter paint_bars;
