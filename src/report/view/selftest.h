/* A self-test: one row for each aspect, and then each check that did not pass. */
#pragma once

#include "report/view/view.h"

extern const struct view selftest_view;
