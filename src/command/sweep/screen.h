/* Trying configurations in rounds. In each, every runner builds and checks one at the same time as
 * the others; then, with nothing else running, each is timed in turn. */
#pragma once

#include "command/sweep/sweep.h"

/* Saves a row for each configuration that the search proposes. */
bool sweep_screen(struct sweep *sweep, clroof_error *error);
