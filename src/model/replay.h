/* Running the logs of a work-group's items in lockstep. */
#pragma once

#include "model/trace.h"
#include "model/traffic.h"

/* Adds the group's requests and branches to one fold of `traffic`. */
void replay_group(struct traffic *traffic, const struct group_trace *trace, size_t fold);

/* Adds the group to `reuse`, which has an entry for each object. Only global buffers that the
 * kernel never writes are counted. */
void replay_reuse(struct reuse *reuse, const struct outline *outline,
                  const struct group_trace *trace);
