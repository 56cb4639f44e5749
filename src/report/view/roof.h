/* One device's ceilings and curves. */
#ifndef REPORT_VIEW_ROOF_H
#define REPORT_VIEW_ROOF_H

#include "report/view/view.h"

extern const struct view roof_view;

#endif
