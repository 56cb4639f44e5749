/* What the prefix sum lends other labs. */
#pragma once

#include "command/lab/step.h"

/* Appends the launches of the scan lab's best scan. */
void scan_tiles(struct step *step, handle in, handle out, uint64_t n);
