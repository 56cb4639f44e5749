/* What the prefix sum lends other labs. */
#ifndef COMMAND_LAB_SCAN_H
#define COMMAND_LAB_SCAN_H

#include "command/lab/step.h"

/* Appends the launches of the scan lab's best scan. */
void scan_tiles(struct step *step, handle in, handle out, uint64_t n);

#endif
