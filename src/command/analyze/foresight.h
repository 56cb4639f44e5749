/* What the device's builders may compile for an analysis, and in which order. */
#pragma once

#include "command/analyze/analysis.h"

/* Needs the kernel's outline, but no counts. */
void foresee_builds(struct analysis *analysis, bool timed);
