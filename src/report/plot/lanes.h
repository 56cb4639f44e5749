/* One request: a row of lanes, wired to the sectors or the banks that they touch. */
#pragma once

#include "report/plot/canvas.h"

struct wiring {
    figure_list offsets; /* in bytes, by lane; NAN for an idle lane */
    double bytes;        /* for each lane */
    double granule, banks, bank_bytes;
    bool wasteful; /* it costs more than it need */
};

/* Both take a wiring. */
painter paint_sectors, paint_banks;
