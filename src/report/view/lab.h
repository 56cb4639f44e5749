/* A lab: its ladder of steps and what each changed; or the list of labs, or an export. */
#ifndef REPORT_VIEW_LAB_H
#define REPORT_VIEW_LAB_H

#include "report/view/view.h"

extern const struct view lab_view;

#endif
