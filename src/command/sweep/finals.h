/* Rows were timed minutes apart, briefly and in different processes. The fastest of each problem
 * are timed again in one process and in turn, so that the winner is not just the luckiest. */
#ifndef COMMAND_SWEEP_FINALS_H
#define COMMAND_SWEEP_FINALS_H

#include "command/sweep/sweep.h"

/* A failure costs only a note. */
void sweep_finals(struct sweep *sweep);

#endif
