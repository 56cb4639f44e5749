/* Roofs on disk: the cache, and files that users saved. */
#pragma once

#include "base/error.h"
#include "result/roof.h"

/* The cache file for the device that `facts` describes, for g_free(). */
char *store_path(const struct device_facts *facts, clroof_error *error);

/* NULL if the file is missing, damaged, another device's, or from other probes. */
struct roof *store_read(const char *path, const struct device_facts *facts, struct arena *arena);
bool store_write(const char *path, const struct device_facts *facts, const struct roof *roof,
                 clroof_error *error);

/* Takes the right to measure for `path`. Returns a descriptor to
 * close(), or -1 with errno EWOULDBLOCK if another process has it, or another errno if locks do not
 * work there. */
int store_lock(const char *path);

/* The roof of a saved result, marked as projected unless it is that of `facts`. */
struct roof *store_import(const char *path, const struct device_facts *facts, struct arena *arena,
                          clroof_error *error);
