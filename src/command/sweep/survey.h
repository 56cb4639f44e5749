/* What is settled before any row. */
#pragma once

#include "command/sweep/sweep.h"

/* Finds the kernel's name and each parameter's role, and writes the result's summary. */
bool sweep_survey(struct sweep *sweep, clroof_error *error);
