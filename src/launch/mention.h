/* Reading C source without a compiler: its lines, and the names that it or a launch uses. */
#pragma once

#include <glib.h>

#include "base/json.h"

/* Source as the preprocessor sees it: a line at a time, spliced and without comments.
 * Starts as { .end = text, .next_number = 1, .code = a string of the caller's to work in }. */
struct lines {
    const char *start, *end; /* the line as written, with its newline */
    unsigned next_number;    /* of the line after it */
    GString *code;
    char directive[16]; /* "include"; "" on a line of code */
    const char *rest;   /* what follows the directive, or the code; without leading spaces */
};

bool lines_next(struct lines *lines);

/* The next name outside comments from `*text` on, which moves past it; NULL at the end. */
const char *next_name(const char **text, size_t *length);

bool text_mentions(const char *text, const char *name);

/* Looks in every string below `value`, but not in keys or the names of files. Accepts NULL. */
bool json_mentions(const json_t *value, const char *name);

/* Whether `source` has a function parameter called `name` and tests no such macro. Defining the
 * macro could then only break the build. */
bool source_has_parameter(const char *source, const char *name);
