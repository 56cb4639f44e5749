/* A launch that was analysed, or a table of several. */
#ifndef REPORT_VIEW_ANALYZE_H
#define REPORT_VIEW_ANALYZE_H

#include "report/view/view.h"

extern const struct view analyze_view;

#endif
