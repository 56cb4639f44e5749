/* One measuring of a roof: what its probes share, and where their figures go.
 *
 * One probe's failure must not cost the rest of the roof. So a function that takes a prober, and
 * fails, returns 0 or NAN and leaves the cause there, to be filed in place of the figure. */
#pragma once

#include "device/device.h"
#include "device/roof/chains.h"
#include "result/roof.h"

enum { MAX_PIECES = 16 };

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

    /* A CPU driver does best with one work-item to a group, on wide vectors. */
    bool serial;
    unsigned units, group, width;
    struct chains tuned;

    /* Made at first use; void after a restart. */
    struct probe_objects {
        handle out, stream, small;
        struct pool pool;
    } made;
};

/* Sets a figure of the roof, such as `dram.read`. If `value` is not finite, this files the cause,
 * and the figure is saved as null, though one that was never tried has no key. The roof's lists
 * may move. */
#define RECORD_FIGURE(prober, member, value)                                                       \
    prober_record(prober, &(prober)->roof->member, #member, value)
void prober_record(struct prober *prober, double *figure, const char *path, double value);

void prober_skip(struct prober *prober, const char *path, const char *reason);

/* Why a figure was skipped; "" if it was not. */
const char *prober_reason(const struct prober *prober, const char *path);
