/* Writing included files in place. */
#ifndef LAUNCH_INCLUDE_H
#define LAUNCH_INCLUDE_H

#include "launch/options.h"
#include "launch/program.h"

struct expansion {
    struct text text;
    bool incomplete; /* some #include is left for the compiler to find */
};

/* Expands the launch's source into `expansion`, and sets the program's `files`. */
bool include_expand(struct expansion *expansion, struct program *program,
                    const clroof_launch *launch, const struct options *options,
                    clroof_error *error);

#endif
