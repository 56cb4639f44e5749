/* The painters, each with the subject that it takes. */
#ifndef REPORT_PLOTS_H
#define REPORT_PLOTS_H

#include "report/axes.h"

struct spot {
    const json_t *kernel;
    const char *label;
    const char *group; /* what its colour means, for the legend */
    size_t colour;
};

/* Kernels under the ceilings of one device or several. */
struct roofline {
    struct spot *spots;
    size_t spot_count;
    struct device_roof {
        const json_t *roof;
        const char *name;
    } roofs[COLOURS]; /* several are coloured by their order */
    size_t roof_count;
};
painter paint_roofline;

/* As page_figure(), with a line on the kernels that have no place in it. */
bool page_roofline(struct page *page, const struct roofline *plot);

/* The result's roof, and a spot for each of its kernels, coloured by verdict. */
struct roofline roofline_of(struct page *page, const json_t *root);

struct point {
    double x, y;
    const char *tip; /* NULL for the plain coordinates */
    size_t section;
    bool chosen;
};

/* Curves on one frame. */
struct chart {
    struct axis x, y;
    struct series {
        const char *name;
        struct point *points; /* by rising x */
        size_t count;
    } series[COLOURS];
    size_t series_count;
    /* Dotted upright lines, such as the sizes of the caches. */
    struct guide {
        const char *name;
        double x;
    } guides[COLOURS];
    size_t guide_count;
};
painter paint_chart;

struct bar {
    const char *name, *remark, *class;
    double value;
};

/* Bars from zero, one under the other. */
struct bars {
    struct axis axis;
    struct bar *bars;
    size_t count;
    double level; /* where a line crosses them all, unless 0 */
};
painter paint_bars;

/* Times over two parameters. */
struct heat_map {
    struct side {
        const char *title;
        const char **labels;
        size_t count;
    } across, down;
    const json_t **kernels; /* row by row; NULL where none was tried */
    const json_t *best;
};
painter paint_heat_map;

/* A stretch of a profile. */
struct timeline {
    const json_t *root;
    double from_s, to_s;
};
painter paint_timeline;

/* One request of a wave, with its lanes wired to sectors or banks. */
struct request {
    const json_t *offsets; /* in bytes, by lane; null for an idle lane */
    int64_t bytes;         /* for each lane */
    int64_t granule, banks, bank_bytes;
    bool wasteful; /* it costs more than it need */
};
painter paint_sectors, paint_banks;

#endif
