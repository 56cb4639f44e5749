/* The application's verdict and findings, as functions of its totals. */
#ifndef COMMAND_PROFILE_ADVICE_H
#define COMMAND_PROFILE_ADVICE_H

#include "command/profile/tally.h"

/* Reads the application's `wall_s`, `time` and `transfers`; fills `verdict` and `findings`. */
void advise(const struct tally *tally, struct application *application, struct arena *arena);

#endif
