/* Writing included files in place. */
#pragma once

#include "launch/options.h"
#include "launch/program.h"

struct expansion {
    GString *text;
    bool needs_folders; /* an #include names its file by a macro, so the compiler must find it */
};

/* Appends the launch's source to the text of `expansion`, and sets the program's `files`. */
bool include_expand(struct expansion *expansion, struct program *program,
                    const clroof_launch *launch, const struct options *options,
                    clroof_error *error);
