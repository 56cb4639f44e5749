/* Building a probe, sizing it by time, timing it, checking it, and filing its figure in the roof.
 *
 * One probe's failure must not cost the rest of the roof. So a function that takes a prober, and
 * fails, returns 0 or NAN and leaves the cause there, to be filed in place of the figure.
 * Programs and tables are small, and are left on the device until its process ends. */
#pragma once

#include "device/device.h"
#include "device/roof/chains.h"
#include "result/roof.h"

enum {
    MAX_PIECES = 16,
    MAX_ITEMS = 1 << 28,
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

struct prober {
    struct device *device;
    const struct device_facts *facts;
    struct roof *roof;
    struct arena *arena; /* the roof's */
    clroof_error error;
    string_list failed; /* the paths of figures */

    /* A CPU driver does best with one work-item to a group, on wide vectors. */
    bool serial;
    unsigned units, group, width;
    struct chains tuned, tuned_fp64;

    /* Whether a time has ever followed a probe's growth, and whether one failed to before that. */
    bool clock_moves, clock_frozen;

    /* Each probe is launched once, so that the driver compiles it, and has a rate of 1. */
    bool rehearsing;

    /* Made at first use; void after a restart. */
    struct probe_objects {
        handle out, stream, small;
        handle joint; /* one program for several probes */
        const char *joint_source;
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
    double likely_rate; /* of a probe that has run before, which then is sized without launches */
    bool brief;         /* the caller repeats it, so two launches will do */
    bool careful;       /* a headline figure, worth longer launches and more of them */

    /* Whether one launch, on a cleared output, did the right thing. NULL if it does nothing. */
    bool (*check)(struct prober *prober, const struct probe *probe);
    const void *context;
};

/* The text of cl/`file` under the macros that `format` gives as "NAME=VALUE ...". Several may be
 * joined in one program. Free it with g_free(). */
char *probe_source(const char *file, const char *format, ...) PRINTF_LIKE(2, 3);

/* Gives the joint program if that holds the source. */
handle prober_build(struct prober *prober, const char *source);

/* A buffer of `count` words, each `word` of its index. */
handle prober_buffer(struct prober *prober, size_t count, uint32_t (*word)(uint64_t index));

/* The program of probes/small.cl. */
handle prober_small(struct prober *prober);

/* The largest group, up to `wanted`, that the probe's kernel may have. On Mali and Adreno that
 * depends on its registers. */
unsigned probe_group(struct prober *prober, const struct probe *probe, unsigned wanted);

handle probe_bind(struct prober *prober, const struct probe *probe, handle data);

/* Binds and launches once, untimed. */
bool probe_launch(struct prober *prober, const struct probe *probe);

/* Grows the probe until it is long enough to time, and gives the turns of all work-items for each
 * second of its best launch. */
double probe_rate(struct prober *prober, struct probe *probe);

/* The same for a probe that fills the device and grows by turns. Its groups, their size and its
 * first turns have defaults, and the groups shrink to what the kernel may have. */
double probe_throughput(struct prober *prober, struct probe probe);

/* Whether the word at `index` of `buffer` is `wanted`. */
bool prober_word_is(struct prober *prober, handle buffer, uint64_t index, uint32_t wanted);

/* Sets a figure of the roof, such as `dram.read`; if `value` is not finite, files the cause. */
#define RECORD_FIGURE(prober, member, value)                                                       \
    prober_record(prober, &(prober)->roof->member, #member, value)
void prober_record(struct prober *prober, double *figure, const char *path, double value);

void prober_skip(struct prober *prober, const char *path, const char *reason);

/* Why a figure was skipped; "" if it was not. */
const char *prober_reason(const struct prober *prober, const char *path);

/* Leaves `reason` as the cause of a figure that the device cannot give, and returns NAN. */
double prober_refuse(struct prober *prober, const char *reason);

/* The roof, in which a figure that failed is saved as null, though one never tried has no key. */
struct roof *prober_finish(struct prober *prober);

/* The largest power of two that is at most `value`, and at least 1. */
uint64_t power_below(double value);
