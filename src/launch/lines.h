/* C source as the preprocessor sees it: a line at a time, spliced and without comments. */
#ifndef LAUNCH_LINES_H
#define LAUNCH_LINES_H

#include "base/text.h"

/* Starts as { .end = text, .next_number = 1 }. Release with text_free(&lines.code). */
struct lines {
    const char *start, *end; /* the line as written, with its newline */
    unsigned next_number;    /* of the line after it */
    struct text code;
    char directive[16]; /* "include"; "" on a line of code */
    const char *rest;   /* what follows the directive, or the code; without leading spaces */
};

bool lines_next(struct lines *lines);

/* Whether `source` has a function parameter called `name` and tests no such macro. Defining the
 * macro could then only break the build. */
bool source_has_parameter(const char *source, const char *name);

#endif
