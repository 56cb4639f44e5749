/* Python's lists in T1 files: written out, ranges, comprehensions, and sums of these. */
#pragma once

#include "base/json.h"

/* A list of numbers and strings. Nothing is executed. */
json_t *python_list(const char *text, clroof_error *error);
