/* Asking a vendor's compiler what it makes of a kernel (docs/resources.md). The compilers are other
 * programs, found at run time. Nothing here touches a device, so it may run on another thread. */
#pragma once

#include "base/error.h"
#include "launch/program.h"
#include "result/resources.h"
#include "result/target.h"
#include "target/compilers/machine_code.h"
#include "target/compilers/tool.h"

struct compilation {
    const struct target *target;
    const struct program *program;
    const char *kernel;
    const char *ptx; /* the live driver's, from compilation_source(); or NULL */
    const clroof_cancel *cancel;

    /* What was found. Local bytes leave out the arguments'. */
    struct resources resources;
    struct machine_code code;
    clroof_error problem; /* why the figures are missing, or else the code */

    const char *folder; /* for the compilers' files, while they run */
    struct arena arena;
};

/* Fills the second part from the first, with the target's compiler. */
void compilation_run(struct compilation *compilation);

/* The program as every compiler is given it: one file, called SOURCE_NAME, since they disagree on
 * what #line means for debug information. For g_free(). */
char *compilation_source(const struct program *program);

/* The rest is for the vendors' files. */

const char *compilation_path(struct compilation *compilation, const char *name);

/* Returns the path. */
const char *compilation_write(struct compilation *compilation, const char *name, const char *text);

/* As tool_run(). */
const char *compilation_call(struct compilation *compilation, const char *const *command,
                             const char *const *settings);

/* Has `clang` compile the source with the user's options and then `words`, which end with NULL, and
 * returns the assembly. */
const char *compilation_clang(struct compilation *compilation, const char *clang,
                              const char *const *words);

/* The name, with the version that the program gives if it does. */
const char *compilation_version(struct compilation *compilation, const char *name,
                                const char *program);

/* A clang with the AMDGPU and NVPTX back ends, and new enough for the targets. */
extern const struct tool clang_tool;
