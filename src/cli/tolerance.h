/* The flags that say how closely outputs must agree. */
#ifndef CLI_TOLERANCE_H
#define CLI_TOLERANCE_H

#include "cli.h"
#include "clroof/verify.h"

extern const struct flag tolerance_flags[];

bool read_tolerance(const struct words *words, clroof_tolerance *tolerance);

#endif
