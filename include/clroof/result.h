/* What a command found: a JSON document (docs/results.md) that can be read and rendered.
 * A result never changes, and belongs to one thread at a time. */
#ifndef CLROOF_RESULT_H
#define CLROOF_RESULT_H

#include <stdbool.h>
#include <stddef.h>

#include "clroof/error.h"

CLROOF_BEGIN

typedef struct clroof_result clroof_result;

/* Opens a saved result. On failure returns NULL and fills `error`. */
CLROOF_API clroof_result *clroof_result_load(const char *path, clroof_error *error);

/* The same from the JSON in memory. */
CLROOF_API clroof_result *clroof_result_parse(const char *text, clroof_error *error);

/* Accepts NULL. */
CLROOF_API void clroof_result_free(clroof_result *result);

/* A path is keys and indices joined by dots, such as "kernels.0.time.median_s". */

/* False, leaving `*value` alone, when the figure is absent or unknown. Booleans read as 0 or 1. */
CLROOF_API bool clroof_result_number(const clroof_result *result, const char *path, double *value);

/* NULL when there is no such string. It lives as long as the result. */
CLROOF_API const char *clroof_result_string(const clroof_result *result, const char *path);

/* The length of a list; 0 when there is none. */
CLROOF_API size_t clroof_result_count(const clroof_result *result, const char *path);

CLROOF_END

#endif
