/* Handing all that was measured and counted to the verdict. */
#pragma once

#include "command/analyze/analysis.h"

/* The facts that need neither a time nor a roof. */
struct verdict_facts counted_facts(const struct analysis *analysis);

/* The last step. It also marks the variants that are no evidence. */
void give_verdict(struct analysis *analysis);
