/* Two devices' outputs, times and verdicts. */
#ifndef REPORT_VIEW_VERIFY_H
#define REPORT_VIEW_VERIFY_H

#include "report/view/view.h"

extern const struct view verify_view;

#endif
