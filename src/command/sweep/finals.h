/* Rows were timed minutes apart, briefly and in different processes. The fastest of each problem
 * are timed again in one process and in turn, so that the winner is not just the luckiest. */
#pragma once

#include "command/sweep/sweep.h"

/* A failure costs only a note. */
void sweep_finals(struct sweep *sweep);
