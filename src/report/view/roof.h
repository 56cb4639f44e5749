/* One device's ceilings and curves. */
#pragma once

#include "report/view/view.h"

extern const struct view roof_view;
