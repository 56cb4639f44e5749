/* What is settled before any row. */
#ifndef COMMAND_SWEEP_SURVEY_H
#define COMMAND_SWEEP_SURVEY_H

#include "command/sweep/sweep.h"

/* Finds the kernel's name and each parameter's role, and writes the result's summary. */
bool sweep_survey(struct sweep *sweep, clroof_error *error);

#endif
