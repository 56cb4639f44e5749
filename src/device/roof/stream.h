/* The pool of scrambled words, and walks over it by cl/probes/stream.cl. */
#pragma once

#include "device/roof/probe.h"

enum stream_kind { STREAM_READ, STREAM_WRITE, STREAM_COPY, STREAM_TRIAD, STREAM_UPDATE };

uint32_t scrambled_word(uint64_t index);

/* The text of the walks' program. Free it with g_free(). */
char *stream_source(const struct prober *prober);

/* Makes the pool, or makes it clean again. */
bool pool_ready(struct prober *prober);

/* How many ways of making a pass are worth trying on this device. */
size_t stream_pass_count(const struct prober *prober);

/* Each of these gives bytes for each second. */

/* One pass over the whole pool, in one of those ways. */
double stream_pool(struct prober *prober, enum stream_kind kind, size_t way);

/* Reading or updating the pool's first `bytes` again and again. `like` is NULL, or what reading
 * this set or the one before gave. */
double stream_again(struct prober *prober, enum stream_kind kind, uint64_t bytes,
                    const struct bandwidth_point *like);

/* Reading the pool with `steps` multiply-adds on each word. */
double stream_compute(struct prober *prober, uint32_t steps);

/* The least working set that stream_again() takes; the others are multiples of half of it. */
uint64_t stream_least_bytes(const struct prober *prober);
