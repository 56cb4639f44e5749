/* A launch's compiler options, sorted into macros, header folders and the rest. */
#pragma once

#include "base/json.h"
#include "result/list.h"

/* Kernel Tuner defines this, and with it macros for the sizes of the grid and the group. */
#define TUNER_MACRO "kernel_tuner"

struct options {
    json_t *macros; /* NAME or NAME(ARGS) to its text; the last definition wins */
    string_list folders, others;
};

/* From a launch's "options", "define" and "include". The lists are in `arena`; release `macros`
 * either way. */
bool options_read(struct options *options, const json_t *contents, struct arena *arena,
                  clroof_error *error);

/* The words between the spaces that stand outside quotes, for g_strfreev(). These are not a
 * shell's rules, which would spoil -DC='a' and -Isrc\kernels. */
char **options_split(const char *text, clroof_error *error);

/* Appends a word so that options_split() gives it back. */
void options_quote(const char *word, GString *out);

/* Adds NAME or NAME=VALUE to an object of macros. */
bool options_define(json_t *macros, const char *definition, clroof_error *error);
