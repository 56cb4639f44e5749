/* The devices that the drivers offer. */
#pragma once

#include "report/view/view.h"

extern const struct view devices_view;
