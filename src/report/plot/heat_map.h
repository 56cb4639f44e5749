/* Times over two parameters. */
#pragma once

#include "report/plot/canvas.h"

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
