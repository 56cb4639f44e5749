/* What the probes share: building them, sizing them by time, timing and checking them.
 *
 * One probe's failure must not cost the rest of the roof. So a function here that fails returns 0
 * or NAN and leaves the cause in the bench, and bench_put() files that cause in place of the
 * figure. */
#ifndef DEVICE_ROOF_BENCH_H
#define DEVICE_ROOF_BENCH_H

#include "base/text.h"
#include "device/device.h"
#include "device/roof/chains.h"

enum {
    MAX_PIECES = 16,
    MAX_TURNS = 16384, /* llvmpipe ends a work-item's loops after 65535 turns in all */
    OUT_SLOTS = 4096   /* work-items share this many elements of the output */
};

/* Scrambled words, far more than any cache holds, in as many buffers as the device needs. */
struct pool {
    handle pieces[MAX_PIECES];
    size_t count;
    uint64_t piece_bytes;
    bool clean; /* every word is still scrambled_word() of its index in its piece */
};

struct bench {
    struct device *device;
    const json_t *facts;
    json_t *roof;
    bool full;
    clroof_error error;

    /* A CPU driver does best with one work-item to a group, on wide vectors. */
    bool serial;
    unsigned units, group, width;
    struct chains tuned;

    /* Made at first use; void after a restart. */
    struct bench_objects {
        handle out, stream, small;
        struct pool pool;
    } made;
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
    bool (*check)(struct bench *bench, const struct probe *probe);
    const void *context;
};

/* Adds cl/`file` to a program, under the macros that `format` gives as "NAME=VALUE ...". */
void source_add(struct text *source, const char *file, const char *format, ...) PRINTF_LIKE(3, 4);

/* Builds and frees `source`. */
handle bench_build(struct bench *bench, struct text *source);

/* The program of probes/small.cl. */
handle bench_small(struct bench *bench);

/* Binds and launches once, untimed. */
bool probe_launch(struct bench *bench, const struct probe *probe);
handle probe_bind(struct bench *bench, const struct probe *probe, handle data);

/* Grows the probe until it is long enough to time, and returns its best time. */
double probe_seconds(struct bench *bench, struct probe *probe);

/* As probe_seconds(), but gives the turns of all work-items for each second. */
double probe_rate(struct bench *bench, struct probe *probe);

/* Whether the word at `index` of `buffer` is `wanted`. */
bool bench_word_is(struct bench *bench, handle buffer, uint64_t index, uint32_t wanted);

/* Sets the figure at a dotted path of the roof; if it is NAN, also says why. */
void bench_put(struct bench *bench, const char *path, double figure);
void bench_skip(struct bench *bench, const char *path, const char *reason);

/* Why a figure was skipped; "" if it was not. */
const char *bench_reason(const struct bench *bench, const char *path);

/* The largest power of two that is at most `value`, and at least 1. */
uint64_t power_below(double value);

/* The sections of a roof, in the order in which they build on each other. */
typedef void section(struct bench *bench);
section measure_arithmetic, measure_arithmetic_again, measure_dram, measure_caches, measure_tables,
    measure_geometry, measure_intensity, measure_transfers, measure_latency, measure_launch,
    measure_atomics;

/* Holds the caches against DRAM's final figures. */
void settle_caches(struct bench *bench);

#endif
