/* Two devices' outputs, times and verdicts. */
#pragma once

#include "report/view/view.h"

extern const struct view verify_view;
