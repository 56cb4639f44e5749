/* How two timings compare, given their noise. */
#ifndef ANALYSIS_CONTRAST_H
#define ANALYSIS_CONTRAST_H

#include "base/json.h"

/* The second time over the first, and its likely range. All NAN if either has no time. */
struct contrast {
    double ratio, low, high;
};

/* Takes two "time" objects. `drift` is how far apart, as a share, two timings of one kernel may
 * fall even when the samples of each agree. */
struct contrast contrast_times(const json_t *first, const json_t *second, double drift);

/* That share, for timings taken apart on the device with these facts. */
double drift_between_runs(const json_t *facts);

#endif
