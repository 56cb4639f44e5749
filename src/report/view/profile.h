/* An application: where its time went, its timeline and its kernels. */
#ifndef REPORT_VIEW_PROFILE_H
#define REPORT_VIEW_PROFILE_H

#include "report/view/view.h"

extern const struct view profile_view;

#endif
