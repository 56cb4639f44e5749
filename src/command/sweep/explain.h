/* Analysing the best rows, so that the table shows why they win. Checking bounds costs a build, so
 * a launch that gives every size has it done only here: a row that fails gives its place to the
 * next, and so no winner goes unchecked. */
#pragma once

#include "command/sweep/sweep.h"

/* With --timing-only it only checks the bounds of each problem's best. Any other failure costs
 * only a note. */
void sweep_explain(struct sweep *sweep);
