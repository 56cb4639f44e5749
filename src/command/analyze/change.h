/* A changed source, checked and timed. Since it is built as the original is and must write what the
 * original writes, its gain is one that the user can have. */
#pragma once

#include "command/analyze/analysis.h"
#include "device/timer.h"

/* Builds `text` in place of the program's, saving it for --emit under `label`, and launches it.
 * Fails unless its output matches the original's. The run owns the call. */
handle change_check(struct run *run, const char *label, const char *text, clroof_error *error);

/* Times calls that have each been launched before, in turn, well enough to compare them. What a
 * change is set against must be among them. */
bool changes_time(struct analysis *analysis, struct timed *timed, size_t count,
                  clroof_error *error);
