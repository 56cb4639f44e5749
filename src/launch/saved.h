/* Text files as people save them, and JSON as people write it. */
#ifndef LAUNCH_SAVED_H
#define LAUNCH_SAVED_H

#include "base/error.h"
#include "base/json.h"

enum { TEXT_LIMIT = 32 << 20, NESTING_LIMIT = 32 };

/* UTF-8 with LF line ends and no byte-order mark, for free(). A terminator follows the `size`
 * bytes. `name` is for messages. */
char *saved_decode(const char *bytes, size_t size, const char *name, clroof_error *error);
char *saved_read(const char *path, clroof_error *error);

/* Allows comments and trailing commas. 1e6 is an integer, and an integer that is too large for
 * Jansson becomes a string. */
json_t *saved_json(const char *text, const char *name, clroof_error *error);

#endif
