/* A launch that was analysed, or a table of several. */
#pragma once

#include "report/view/view.h"

extern const struct view analyze_view;
