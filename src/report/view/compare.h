/* What changed between two results, regressions first. */
#pragma once

#include "report/view/view.h"

extern const struct view compare_view;
