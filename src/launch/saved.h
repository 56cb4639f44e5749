/* Text files as people save them, and JSON as people write it. */
#pragma once

#include "base/json.h"

enum { TEXT_LIMIT = 32 << 20, NESTING_LIMIT = 32 };

/* The file as UTF-8 with LF line ends and no byte-order mark, for g_free(). */
char *saved_read(const char *path, clroof_error *error);

/* The same from the file's bytes, which a terminator follows. */
char *saved_text(const char *bytes, size_t size, const char *path, clroof_error *error);

/* Allows comments and trailing commas. 1e6 is an integer, and an integer that is too large for
 * Jansson becomes a string. */
json_t *saved_json(const char *text, const char *name, clroof_error *error);
