/* What changed between two results, regressions first. */
#ifndef REPORT_VIEW_COMPARE_H
#define REPORT_VIEW_COMPARE_H

#include "report/view/view.h"

extern const struct view compare_view;

#endif
