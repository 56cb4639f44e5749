/* Joining the shards of a sweep (docs/sweep.md). */
#ifndef CLROOF_MERGE_H
#define CLROOF_MERGE_H

#include "clroof/result.h"

CLROOF_BEGIN

/* One result with the rows of all, ranked again. Refuses results that are not shards of one sweep
 * on one kind of device, and a shard given twice; missing shards are named in its notes.
 * On failure returns NULL and fills `error`. Free with clroof_result_free(). */
CLROOF_API clroof_result *clroof_merge(const clroof_result *const *results, size_t count,
                                       clroof_error *error);

CLROOF_END

#endif
