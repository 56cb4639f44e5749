/* The part of Python in which T1 files give sizes and conditions. Nothing is executed: an
 * expression is rewritten for base/expr.h. */
#pragma once

#include "base/json.h"

/* An expression with C's operators and Python's meaning, as a JSON string. `lists` is NULL, or has
 * the lists that may be indexed or given to min() and max(), by name. */
json_t *python_expression(const char *text, const json_t *lists, clroof_error *error);

/* A list of numbers and strings: written out, a range, a comprehension, or a sum of these. */
json_t *python_list(const char *text, clroof_error *error);
