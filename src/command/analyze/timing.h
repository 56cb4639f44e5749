/* Timing the kernel beside its variants. */
#pragma once

#include "command/analyze/analysis.h"
#include "device/timer.h"

/* Finds the roof too, if the request left that for now. A variant that fails is set aside; only the
 * original's failure is an error. */
bool time_kernel(struct analysis *analysis, clroof_error *error);

/* How to time this launch: inputs restored, and the caches as the options ask. */
struct timer_policy timing_policy(struct analysis *analysis);
