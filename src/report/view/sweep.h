/* A sweep: for each problem its winner and a table, then what failed. */
#pragma once

#include "report/view/view.h"

extern const struct view sweep_view;
