/* Timing launches: by event profiling where the driver's clock proves true, else by the host's. */
#pragma once

#include "base/stats.h"
#include "device/device.h"
#include "result/time.h"

enum { MAX_CALLS = 4096 };

/* One thing to time: `call`, or else the sequence `calls`, whose times add up. */
struct timed {
    handle call;
    const handle *calls;
    size_t call_count;

    struct summary time; /* seconds */
    double samples[MAX_SAMPLES];
    size_t sample_count;
    unsigned batch; /* repeats averaged in each sample, above 1 for short launches */
    bool steady;
};

/* Zero means the default in every field. */
struct timer_policy {
    double budget_s;    /* default: the device's options' */
    double precision;   /* of the median, at which sampling ends; default 1% */
    size_t min_samples; /* taken whatever the budget; default 3 */
    size_t max_samples; /* default MAX_SAMPLES */
    bool warm;          /* the device is already at speed: no warm-up beyond one launch each */
    bool launched;      /* each call has been launched before, so none needs compiling */
    bool keep_first;    /* that one launch is a sample too, unless it is short */
    bool back_to_back;  /* time a batch from its first start to its last end, gaps included */
    bool as_one;        /* the same for each repeat of a sequence */
    bool beside_first;  /* the rest are parts of the first item's time, and need only its error */
    bool frugal;        /* it may take fewer samples of long launches, as docs/method.md lists */
    /* Whether the caller has learnt enough. Asked once a quarter of the budget is spent. */
    bool (*will_do)(const void *context);
    const void *context;
    const struct copy *restore; /* made before every repeat, untimed */
    size_t restore_count;
    uint64_t evict_bytes; /* read before every repeat, untimed, to empty the caches */
};

/* Warms each item up, then samples them in turn, so that drift falls on all alike, until all are
 * steady or the budget is spent. `policy` may be NULL. */
bool timer_measure(struct device *device, struct timed *items, size_t count,
                   const struct timer_policy *policy, clroof_error *error);

/* Why the host's clock is in use, or NULL while events are. */
const char *timer_doubt(struct device *device);

/* The samples are copied into `arena`. */
struct timing timer_result(struct device *device, const struct timed *item, struct arena *arena);
