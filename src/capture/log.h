/* The process's log. */
#pragma once

#include "capture/layer.h"

/* Locked. Stops recording, and tells clroof the errno unless it has stopped already. */
void log_fail(int cause);

/* Locked. Zeroed memory that stays writable, or NULL. It counts once it is given its type. */
void *log_reserve(size_t size);
void log_commit(struct record *record, enum record_type type);

/* Locked. Both steps, for a record that is known whole but for its head. Returns the log's copy. */
void *log_append(enum record_type type, const void *record, size_t size);

/* Work of the host that began at `entered` and ends now. */
void log_host(enum command_kind kind, uint64_t bytes, uint64_t entered);

/* Maps `bytes` at `offset` of a file, with the disk space secured. NULL leaves errno. */
void *map_file(const char *path, uint64_t offset, uint64_t bytes);
