/* Whether a source or a launch's expressions use a name. */
#pragma once

#include "base/json.h"

/* The next name outside comments from `*text` on, which moves past it; NULL at the end. */
const char *next_name(const char **text, size_t *length);

bool text_mentions(const char *text, const char *name);

/* Looks in every string below `value`, but not in keys or the names of files. Accepts NULL. */
bool json_mentions(const json_t *value, const char *name);

/* Whether `source` has a function parameter called `name` and tests no such macro. Defining the
 * macro could then only break the build. */
bool source_has_parameter(const char *source, const char *name);
