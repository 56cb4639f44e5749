/* Building a probe, sizing it by time, timing it and checking it. */
#pragma once

#include "device/roof/prober.h"

enum {
    MAX_TURNS = 16384, /* llvmpipe ends a work-item's loops after 65535 turns in all */
    OUT_SLOTS = 4096   /* work-items share this many elements of the output */
};

enum growth { GROW_NOTHING, GROW_TURNS /* and then groups */, GROW_GROUPS };

/* A launch of `kernel(out, data, turns, args...)`. */
struct probe {
    handle program;
    const char *kernel;
    handle data;
    bool whole_pool; /* once on each piece, in place of `data` */
    uint64_t groups;
    unsigned group;
    uint32_t turns, args[6];
    size_t arg_count;

    enum growth growth;
    uint32_t max_turns; /* default MAX_TURNS */
    bool brief;         /* the caller repeats it, so two launches will do */
    bool careful;       /* a headline figure, worth longer launches and more of them */

    /* Whether one launch, on a cleared output, did the right thing. NULL if it does nothing. */
    bool (*check)(struct prober *prober, const struct probe *probe);
    const void *context;
};

/* The text of cl/`file` under the macros that `format` gives as "NAME=VALUE ...". Several may be
 * joined in one program. Free it with g_free(). */
char *probe_source(const char *file, const char *format, ...) PRINTF_LIKE(2, 3);

handle prober_build(struct prober *prober, const char *source);

/* A buffer of `count` words, each `word` of its index. */
handle prober_buffer(struct prober *prober, size_t count, uint32_t (*word)(uint64_t index));

/* The program of probes/small.cl. */
handle prober_small(struct prober *prober);

/* Binds and launches once, untimed. */
bool probe_launch(struct prober *prober, const struct probe *probe);
handle probe_bind(struct prober *prober, const struct probe *probe, handle data);

/* Grows the probe until it is long enough to time, and returns its best time. */
double probe_seconds(struct prober *prober, struct probe *probe);

/* As probe_seconds(), but gives the turns of all work-items for each second. */
double probe_rate(struct prober *prober, struct probe *probe);

/* Whether the word at `index` of `buffer` is `wanted`. */
bool prober_word_is(struct prober *prober, handle buffer, uint64_t index, uint32_t wanted);

/* The largest power of two that is at most `value`, and at least 1. */
uint64_t power_below(double value);
