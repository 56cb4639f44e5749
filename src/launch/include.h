/* Writing included files in place. */
#pragma once

#include "launch/options.h"
#include "launch/program.h"

/* Appends the launch's source to `text`, and sets the program's `files` and `needs_folders`. */
bool include_expand(GString *text, struct program *program, const clroof_launch *launch,
                    const struct options *options, clroof_error *error);
