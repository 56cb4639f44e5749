/* The application's verdict and findings, as functions of its totals. */
#pragma once

#include "command/profile/tally.h"

/* Reads the application's `wall_s`, `time` and `transfers`; fills `verdict` and `findings`. */
void advise(const struct tally *tally, struct application *application, struct arena *arena);
