/* Handing all that was measured and counted to the verdict. */
#pragma once

#include "command/analyze/analysis.h"

/* The last step. It also marks the variants that are no evidence. */
void give_verdict(struct analysis *analysis);
