/* An application: where its time went, its timeline and its kernels. */
#pragma once

#include "report/view/view.h"

extern const struct view profile_view;
