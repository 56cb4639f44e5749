/* Other work only ever adds time, so the truth is at the low end of the samples. If the fastest
 * few agree, it has been reached. If they lie apart, it may be lower by about as much again. */
#include "model/contrast.h"

#include <math.h>

#include "base/stats.h"
#include "base/text.h"

struct estimate {
    double seconds;
    double doubt; /* the factor by which the truth may be lower */
};

static struct estimate estimate_of(const json_t *time, bool in_turn)
{
    double sorted[MAX_SAMPLES];
    size_t count = 0;
    const json_t *list = get(time, "samples_s");
    for (size_t i = 0; i < json_array_size(list) && count < MAX_SAMPLES; i++) {
        double sample = json_number_value(json_array_get(list, i));
        if (sample <= 0)
            continue;
        size_t at = count++;
        for (; at > 0 && sorted[at - 1] > sample; at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = sample;
    }
    if (count < 3)
        return (struct estimate){ count ? sorted[0] : get_number(time, "median_s"), 2 };
    /* The middle of the fastest cluster is steadier than the one fastest sample. */
    size_t cluster = 1;
    while (cluster < count / 4 && sorted[cluster] <= 1.15 * sorted[0])
        cluster++;
    /* A brief run may have been disturbed throughout, so half of its samples must agree. */
    size_t witness = count >= 20 ? 3 : in_turn || count < 6 ? 2 : count / 2;
    return (struct estimate){ sorted[(cluster - 1) / 2], sorted[witness] / sorted[0] };
}

double undisturbed_time(const json_t *time)
{
    return estimate_of(time, false).seconds;
}

struct contrast contrast_times(const json_t *first, const json_t *second, double drift,
                               bool in_turn)
{
    struct estimate a = estimate_of(first, in_turn), b = estimate_of(second, in_turn);
    /* Sampling in turn cancels most drift, though not that of where code and data happen to lie. */
    drift *= in_turn ? 0.7 : 1;
    double ratio = a.seconds > 0 && b.seconds > 0 ? b.seconds / a.seconds : NAN;
    return (struct contrast){ ratio, ratio / b.doubt / (1 + drift), ratio * a.doubt * (1 + drift) };
}

double drift_between_runs(const json_t *facts)
{
    return same(get_string(facts, "type"), "gpu") ? 0.02 : 0.06;
}
