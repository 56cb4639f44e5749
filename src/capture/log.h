/* The process's log, and the state that all hooks share. */
#pragma once

#include "capture/layer.h"

/* False when the process was not started by `clroof profile`. */
bool layer_start(void);
void *find(const struct table *table, const void *object);

/* Locked. Stops recording, and tells clroof the errno. */
void log_fail(int cause);

/* Locked. Zeroed memory that stays writable, or NULL. It counts once it is given its type. */
void *log_reserve(size_t size);
void log_commit(struct record *record, enum record_type type);

/* Maps `bytes` at `offset` of a file, with the disk space secured. NULL leaves errno. */
void *map_file(const char *path, uint64_t offset, uint64_t bytes);

/* Work of the host that began at `entered` and ends now. */
void log_host(enum command_kind kind, uint64_t bytes, uint64_t entered);
