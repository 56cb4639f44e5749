/* Several results side by side: their kernels in one table, and under one set of roofs. */
#ifndef REPORT_VIEW_OVERLAY_H
#define REPORT_VIEW_OVERLAY_H

#include "report/view/view.h"

extern const struct view overlay_view;

#endif
