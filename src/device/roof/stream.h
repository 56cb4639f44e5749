/* The pool of scrambled words, and walks over it by cl/probes/stream.cl. */
#pragma once

#include "device/roof/probe.h"

enum stream_kind { STREAM_READ, STREAM_WRITE, STREAM_COPY, STREAM_TRIAD, STREAM_UPDATE };

/* One pass in which no word is met twice. */
struct pass {
    unsigned group;
    uint32_t turns;
    bool spread; /* a work-item's loads follow separate runs, which keeps more prefetchers busy */
};

uint32_t scrambled_word(uint64_t index);

/* Makes the pool, or makes it clean again. */
bool pool_ready(struct prober *prober);

/* The ways of making a pass that are worth trying on this device. Returns how many. */
enum { MAX_PASSES = 4 };
size_t stream_passes(const struct prober *prober, struct pass passes[MAX_PASSES]);

/* Each of these gives bytes for each second. */

/* One pass over the whole pool. */
double stream_pool(struct prober *prober, enum stream_kind kind, struct pass pass);

/* Reading or updating the pool's first `bytes` again and again. */
double stream_again(struct prober *prober, enum stream_kind kind, uint64_t bytes);

/* Reading the pool with `steps` multiply-adds on each word. */
double stream_compute(struct prober *prober, uint32_t steps);

/* The least working set that stream_again() takes; the others are multiples of half of it. */
uint64_t stream_least_bytes(const struct prober *prober);
