/* The short spellings of flags, turned into what a launch file would hold. They are read before
 * the kernel is known, so they never depend on a parameter's type. Results are new references. */
#pragma once

#include "base/json.h"

enum { PARAM_VALUE_LIMIT = 65536 };

/* The trimmed pieces between the separators that stand outside brackets. */
json_t *spelling_split(const char *text, char separator);

/* "1024,1024" or "1024x1024" as a list of expressions. */
json_t *spelling_sizes(const char *text);

json_t *spelling_argument(const char *text, clroof_error *error);

/* The value of one key of an argument. */
json_t *spelling_member(const char *key, const char *text, clroof_error *error);

/* A sweep parameter's values as a plain list, from a list or a string that may hold ranges. */
json_t *spelling_values(const json_t *given, clroof_error *error);

/* A number, truth value or string as C would spell it; for g_free(). */
char *spelling_show(const json_t *value);

/* `value` if it is a list, else a list of it alone. */
json_t *spelling_list(const json_t *value);

/* A list of the leaves of nested lists. */
json_t *spelling_flatten(const json_t *given);
