/* Finding and running a vendor's program, and picking figures out of what it prints. */
#pragma once

#include "base/arena.h"
#include "base/cancel.h"

/* Where to look for a program or folder. */
struct tool {
    const char *name, *package; /* for the message that it is missing */
    const char *variable;       /* of the environment, which overrides the places */
    const char *places[8];      /* in order: names on the PATH, or absolute paths with wildcards */
};

/* Its path. Fails with CLROOF_UNSUPPORTED and what to install. */
const char *tool_find(const struct tool *tool, struct arena *arena, clroof_error *error);

/* Runs a command that ends with NULL, and returns its standard output and then its standard error.
 * `settings` is NULL, or NAME=VALUE strings up to a NULL. The program is ended if it takes minutes,
 * outlives the calling thread, or is cancelled. */
const char *tool_run(const char *const *command, const char *const *settings,
                     const clroof_cancel *cancel, struct arena *arena, clroof_error *error);

/* What the first group of the first match holds, or NULL. `text` may be NULL, and any bytes. */
const char *text_after(const char *text, const char *pattern, struct arena *arena);

/* The same as a number, or NAN. */
double figure_after(const char *text, const char *pattern);
