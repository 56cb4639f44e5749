/* A sweep: for each problem its winner and a table, then what failed. */
#ifndef REPORT_VIEW_SWEEP_H
#define REPORT_VIEW_SWEEP_H

#include "report/view/view.h"

extern const struct view sweep_view;

#endif
