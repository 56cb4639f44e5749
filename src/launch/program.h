/* The source and options that a launch compiles. */
#pragma once

#include "base/arena.h"
#include "launch/launch.h"
#include "result/list.h"

struct source_file {
    const char *path; /* as #line directives and messages give it */
    const char *text; /* UTF-8 with LF line ends */
    bool unsaved;     /* built in or from memory, whatever is on disk under its name */
};

/* A pointer that OpenCL's arguments cannot express: one inside a struct that is passed by value,
 * whose name is "arg0+8", or one that points `offset` bytes into its buffer. */
struct pointer_arg {
    const char *name;
    uint64_t offset;
};

struct spirv {
    const char *base64; /* the module, with the launch's constants in it */
    LIST(struct pointer_arg) pointers;
    const char *options; /* the launch's, once the program's own are those for its text */
};

struct program {
    /* UTF-8, starting with a #line directive, with the included files written in place. Drivers
     * then cannot serve a stale binary or trip over a path. */
    const char *text;
    const char *options;             /* for clBuildProgram */
    const char *const *option_words; /* the same, split and unquoted, up to a NULL */
    const char *kernel;              /* NULL when the launch names none */
    const struct source_file *files; /* the main file first */
    size_t file_count;
    string_list used_folders; /* those of -I, and ".", in which headers were found */
    bool needs_folders; /* an #include names its file by a macro, so the compiler must find it */
    /* NULL for OpenCL C. Else `text` is empty and the only file is the module, until run/spirv.h
     * has translated it. */
    struct spirv *spirv;
    struct arena arena;
};

/* A sweep's parameters become macros. */
bool program_load(struct program *program, const clroof_launch *launch, clroof_error *error);

/* Replaces its options. */
void program_set_options(struct program *program, string_list words);

/* Accepts a zeroed program, and one that failed to load. */
void program_free(struct program *program);

/* Whether defining the macro `name` could change what the program becomes. */
bool program_sees(const struct program *program, const char *name);

/* Whether the source seems to define the macro `name` again, whatever the launch gives it. */
bool program_overrides(const struct program *program, const char *name);

/* Makes every driver name the kernels' parameters. */
#define DESCRIBING_OPTION "-cl-kernel-arg-info"

/* That and the program's options, less the parameters that it cannot see, so that configurations
 * which differ only in their sizes or arguments build alike. For g_free(). */
char *program_shared_options(const struct program *program, const clroof_launch *launch);
