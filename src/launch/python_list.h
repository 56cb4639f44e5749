/* Python's lists in T1 files: written out, ranges, comprehensions, and sums of these. */
#ifndef LAUNCH_PYTHON_LIST_H
#define LAUNCH_PYTHON_LIST_H

#include "base/json.h"

/* A list of numbers and strings. Nothing is executed. */
json_t *python_list(const char *text, clroof_error *error);

#endif
