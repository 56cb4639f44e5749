/* Several results side by side: their kernels in one table, and under one set of roofs. */
#pragma once

#include "report/view/view.h"

extern const struct view overlay_view;
