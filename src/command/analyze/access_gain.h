/* Measuring what findings cost, by timing the kernel without their faults. */
#pragma once

#include "command/analyze/analysis.h"
#include "model/architecture.h"

/* Tries the remedies of the kernel's findings, which come largest first, and says in each what came
 * of it. `models` are those that gave them. Needs the kernel and its control timed. A
 * what-if that fails costs only a note, though it may leave the device dead. */
void access_measure_gains(struct analysis *analysis, const architecture_list *models);
