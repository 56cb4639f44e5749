/* C source as the preprocessor sees it: a line at a time, spliced and without comments. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Starts as { .end = text, .next_number = 1, .code = a string of the caller's to work in }. */
struct lines {
    const char *start, *end; /* the line as written, with its newline */
    unsigned next_number;    /* of the line after it */
    GString *code;
    char directive[16]; /* "include"; "" on a line of code */
    const char *rest;   /* what follows the directive, or the code; without leading spaces */
};

bool lines_next(struct lines *lines);
