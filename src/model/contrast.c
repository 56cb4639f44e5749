/* Other work only ever adds time, so the truth is at the low end of the samples. If the fastest
 * few agree, it has been reached. If they lie apart, it may be lower by about as much again. */
#include "model/contrast.h"

#include <math.h>

#include "base/stats.h"

struct estimate {
    double seconds;
    double doubt; /* the factor by which the truth may be lower */
};

static struct estimate estimate_of(const struct timing *time, bool in_turn)
{
    double sorted[MAX_SAMPLES];
    size_t count = 0;
    for (size_t i = 0; i < time->samples_s.count && count < MAX_SAMPLES; i++) {
        double sample = time->samples_s.items[i];
        if (!(sample > 0))
            continue;
        size_t at = count++;
        for (; at > 0 && sorted[at - 1] > sample; at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = sample;
    }
    if (count < 3)
        return (struct estimate){ count ? sorted[0] : time->median_s, 2 };
    /* The middle of the fastest cluster is steadier than the one fastest sample. */
    size_t cluster = 1;
    while (cluster < count / 4 && sorted[cluster] <= 1.15 * sorted[0])
        cluster++;
    /* A brief run may have been disturbed throughout, so half of its samples must agree. */
    size_t witness = count >= 20 ? 3 : in_turn || count < 6 ? 2 : count / 2;
    return (struct estimate){ sorted[(cluster - 1) / 2], sorted[witness] / sorted[0] };
}

double undisturbed_time(const struct timing *time)
{
    return estimate_of(time, false).seconds;
}

struct contrast contrast_times(const struct timing *first, const struct timing *second,
                               double drift, bool in_turn)
{
    struct estimate a = estimate_of(first, in_turn), b = estimate_of(second, in_turn);
    /* Sampling in turn cancels most drift, though not that of where code and data happen to lie. */
    drift *= in_turn ? 0.7 : 1;
    double ratio = a.seconds > 0 && b.seconds > 0 ? b.seconds / a.seconds : NAN;
    return (struct contrast){ ratio, ratio / b.doubt / (1 + drift), ratio * a.doubt * (1 + drift) };
}

double drift_between_runs(const struct device_facts *facts)
{
    return facts && facts->type == DEVICE_GPU ? 0.02 : 0.06;
}
