/* What to run: a kernel, its sizes and its arguments (docs/launches.md).
 * A launch belongs to one thread at a time. Functions copy the strings that they are given. */
#ifndef CLROOF_LAUNCH_H
#define CLROOF_LAUNCH_H

#include <stdbool.h>
#include <stddef.h>

#include "clroof/error.h"

CLROOF_BEGIN

typedef struct clroof_launch clroof_launch;

/* Opens a kernel source, a launch file (.json) or an Oclgrind simulation (.sim).
 * On failure returns NULL and fills `error`. Free with clroof_launch_free(). */
CLROOF_API clroof_launch *clroof_launch_open(const char *path, clroof_error *error);

/* The same for OpenCL C in memory. `name`, such as "blur.cl", stands for it in messages and
 * patches, and headers are looked for as if it were that file. */
CLROOF_API clroof_launch *clroof_launch_from_source(const char *name, const char *text,
                                                    clroof_error *error);

/* Stands among several launches for the one at `path`, which could not be opened or set. Running it
 * fails with `cause`, so the result tells of it and the others are not lost. */
CLROOF_API clroof_launch *clroof_launch_stand_in(const char *path, const clroof_error *cause);

/* Applies one setting over what the file gave, spelt as on the command line. "kernel", "global",
 * "local", "offset", "options", "flops" and "bytes" replace; "arg" (NAME=VALUE), "define"
 * (NAME or NAME=VALUE), "include" (a folder), "param" (NAME=V1,V2,...) and "where" add. */
CLROOF_API bool clroof_launch_set(clroof_launch *launch, const char *key, const char *value,
                                  clroof_error *error);

/* A run of scalars in an element of an array. */
typedef struct clroof_field {
    const char *type;     /* a scalar type of OpenCL C, such as "float" or "uint" */
    const char *name;     /* of a struct's member, such as "pos.x"; else NULL */
    size_t offset, count; /* in bytes, and in scalars; a count of 0 means 1 */
} clroof_field;

/* The first contents of an argument. With `fields`, a run is refused if the kernel's type has other
 * scalars, offsets or size than they say. Without, any bytes will do. */
typedef struct clroof_array {
    const void *data; /* never written, and not copied: it must outlive the launch */
    size_t bytes;
    size_t element_bytes;
    const clroof_field *fields;
    size_t field_count;
    void *reserved[4]; /* leave zero */
} clroof_array;

/* Gives the buffer, image or value `name` its contents. An "arg" setting of the form NAME.KEY=VALUE
 * adds other keys afterwards, such as an image's width. */
CLROOF_API bool clroof_launch_set_array(clroof_launch *launch, const char *name,
                                        const clroof_array *array, clroof_error *error);

/* Whether the file at `path`, by any name, is the launch's own file, source, header or data. Ask
 * before saving there. */
CLROOF_API bool clroof_launch_reads(const clroof_launch *launch, const char *path);

/* Accepts NULL. */
CLROOF_API void clroof_launch_free(clroof_launch *launch);

CLROOF_END

#endif
