/* The devices that the drivers offer. */
#ifndef REPORT_VIEW_DEVICES_H
#define REPORT_VIEW_DEVICES_H

#include "report/view/view.h"

extern const struct view devices_view;

#endif
