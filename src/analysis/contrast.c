#include "analysis/contrast.h"

#include <math.h>

#include "base/stats.h"
#include "base/text.h"

static struct summary summary_of(const json_t *time)
{
    double samples[MAX_SAMPLES];
    size_t count = 0;
    const json_t *list = get(time, "samples_s");
    for (size_t i = 0; i < json_array_size(list) && count < MAX_SAMPLES; i++)
        if (get_number(json_array_get(list, i), "") > 0)
            samples[count++] = get_number(json_array_get(list, i), "");
    if (count >= 3)
        return summarise(samples, count);
    double median = get_number(time, "median_s");
    return (struct summary){ median, median, NAN, median / 1.5, median * 1.5 };
}

struct contrast contrast_times(const json_t *first, const json_t *second, double drift)
{
    struct summary a = summary_of(first), b = summary_of(second);
    if (!(a.median > 0 && b.median > 0))
        return (struct contrast){ NAN, NAN, NAN };
    double ratio = b.median / a.median;
    return (struct contrast){ ratio, fmin(b.low / a.high, b.least / a.least) / (1 + drift),
                              fmax(b.high / a.low, b.least / a.least) * (1 + drift) };
}

double drift_between_runs(const json_t *facts)
{
    return same(get_string(facts, "type"), "gpu") ? 0.02 : 0.06;
}
