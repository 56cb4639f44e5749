/* How two timings compare, given their noise. */
#pragma once

#include "result/device.h"
#include "result/time.h"

/* What a timing's fastest samples say that a launch takes when nothing disturbs it, or NAN.
 * On a shared host the median moves severalfold from run to run, and this by a few percent. */
double undisturbed_time(const struct timing *time);

/* The second undisturbed time over the first, and its likely range. All NAN if either has none. */
struct contrast {
    double ratio, low, high;
};

/* `drift` is how far apart, as a share, two timings of one kernel may
 * fall even when the samples of each agree. `in_turn` says that they were sampled together. */
struct contrast contrast_times(const struct timing *first, const struct timing *second,
                               double drift, bool in_turn);

/* That share, for timings taken apart on the device with these facts, which may be NULL. */
double drift_between_runs(const struct device_facts *facts);
