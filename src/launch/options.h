/* A launch's compiler options, sorted into macros, header folders and the rest. */
#ifndef LAUNCH_OPTIONS_H
#define LAUNCH_OPTIONS_H

#include "base/json.h"
#include "base/text.h"

struct options {
    json_t *macros;  /* NAME or NAME(ARGS) to its text; the last definition wins */
    json_t *folders; /* a list */
    json_t *others;  /* a list of words */
};

/* From a launch's "options", "define" and "include". Release with options_free() either way. */
bool options_read(struct options *options, const json_t *contents, clroof_error *error);
void options_free(struct options *options);

/* A list of words, split at spaces outside quotes. */
json_t *options_split(const char *text, clroof_error *error);

/* Appends a word so that options_split() gives it back. */
void options_quote(const char *word, struct text *out);

/* Adds NAME or NAME=VALUE to an object of macros. */
bool options_define(json_t *macros, const char *definition, clroof_error *error);

#endif
