/* Looking for arithmetic on subnormal numbers, which only the data can show. */
#pragma once

#include "command/analyze/analysis.h"
#include "model/facts.h"

/* It takes a build and a launch, so it looks only where counting met such numbers and they could be
 * what takes the time: on a CPU.
 * Finds none if that fails, which may leave the device dead. */
struct subnormals find_subnormals(struct analysis *analysis);
