/* Files and paths. Returned strings are for free(). */
#ifndef BASE_FILE_H
#define BASE_FILE_H

#include <stddef.h>

#include "base/error.h"

/* The whole file with a terminator added; refused above `limit` bytes. `size` may be NULL. */
char *file_read(const char *path, size_t limit, size_t *size, clroof_error *error);

/* Replaces `path` whole or not at all. */
bool file_replace(const char *path, const void *data, size_t size, clroof_error *error);

/* Writes all of `data`. False leaves the cause in errno. */
bool file_write_all(int descriptor, const void *data, size_t size);

/* A nameless file in $TMPDIR that goes when it is closed, or -1. */
int file_scratch(clroof_error *error);

/* Creates a folder and its parents. */
bool folder_create(const char *path, clroof_error *error);

/* `name` itself if it is absolute, else `name` under `folder`. NULL if memory ran out. */
char *path_join(const char *folder, const char *name);

/* Whether path_join() names something that exists. */
bool file_exists_in(const char *folder, const char *name);

/* The folder that holds `path`: "." for a bare name. NULL if memory ran out. */
char *path_folder(const char *path);

/* The last part of `path`; it points into `path`. */
const char *path_name(const char *path);

/* The path of a program or library that is installed with libclroof. */
char *path_of_helper(const char *name, clroof_error *error);

/* clroof's folder under $CLROOF_CACHE, $XDG_CACHE_HOME or ~/.cache, created if need be. */
char *path_of_cache(clroof_error *error);

#endif
