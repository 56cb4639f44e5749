/* What lets a sweep resume, and its shards be merged. Rows are saved as they come, one line of JSON
 * each, in a file that is named by a digest and the format's version. Saved shards and journals
 * hold the digests, so what goes into them, and in what form, is part of the saved format. */
#pragma once

#include "command/sweep/sweep.h"

/* The digest of the sources, data and settings; equal in all shards. The summary must be filled but
 * for its `id`, which this is. */
const char *sweep_identity(const struct sweep *sweep, const struct program *program);

/* Opens the journal, and keeps the rows that an interrupted run left in it. Fails only if that run
 * is still going; a journal that cannot be written costs a note. */
bool journal_resume(struct sweep *sweep, clroof_error *error);

/* Keeps a row as row_keep() does, and saves it. */
void journal_add(struct sweep *sweep, struct kernel_result *kernel);

/* Removes the file if the sweep is `finished`. */
void journal_close(struct sweep *sweep, bool finished);
