/* Telling one sweep from another. Saved shards and journals hold these digests, so what goes into
 * them, and in what form, is part of the saved format. */
#pragma once

#include "command/sweep/sweep.h"

/* Of the sources, data and settings; equal in all shards. The summary must be filled but for its
 * `id`, which this is. */
const char *sweep_identity(const struct sweep *sweep, const struct program *program);

/* Of that, the shard, the device and the time-out: what an interrupted run must share. */
uint64_t journal_identity(const struct sweep *sweep);
