/* Handing all that was measured and counted to the verdict. */
#ifndef COMMAND_ANALYZE_VERDICT_H
#define COMMAND_ANALYZE_VERDICT_H

#include "command/analyze/analysis.h"

/* The last step. It also marks the variants that are no evidence. */
void give_verdict(struct analysis *analysis);

#endif
