/* A second look at each problem's best rows. A failure here costs only a note. */
#pragma once

#include "command/sweep/sweep.h"

/* Rows were timed minutes apart, briefly and in different processes. This times the fastest again,
 * in one process and in turn, so that the winner is not just the luckiest. */
void sweep_finals(struct sweep *sweep);

/* Analyses them, so that the table shows why they win; with --timing-only it only checks the
 * winner's bounds. That costs a build, so a launch that gives every size has it done only here: a
 * row that fails gives its place to the next, and so no winner goes unchecked. */
void sweep_explain(struct sweep *sweep);
