/* Times over two parameters. */
#ifndef REPORT_PLOT_HEAT_MAP_H
#define REPORT_PLOT_HEAT_MAP_H

#include "report/plot/canvas.h"
#include "result/list.h"

struct heat_cell {
    const char *name; /* NULL where nothing was tried */
    const char *words;
    double seconds; /* NAN if it failed */
    size_t section;
    bool best;
};

struct heat_map {
    struct heat_side {
        const char *title;
        string_list labels;
    } across, down;
    struct heat_cell *cells; /* row by row */
};

painter paint_heat_map;

#endif
