#include "base/stats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int ascending(const void *a, const void *b)
{
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

static double quantile(const double *sorted, size_t count, double share)
{
    double place = share * (double)(count - 1);
    size_t below = (size_t)place, above = below + (below + 1 < count);
    return sorted[below] + (place - (double)below) * (sorted[above] - sorted[below]);
}

struct summary summarise(const double *samples, size_t count)
{
    double sorted[MAX_SAMPLES];
    if (count == 0)
        return (struct summary){ NAN, NAN, NAN, NAN, NAN };
    if (count > MAX_SAMPLES)
        count = MAX_SAMPLES;
    memcpy(sorted, samples, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, ascending);

    /* The number of samples below the true median is binomial, with deviation sqrt(n) / 2. */
    size_t rank = (size_t)fmax(0, floor(((double)count - 1.96 * sqrt((double)count)) / 2));
    double median = quantile(sorted, count, 0.5);
    double range = quantile(sorted, count, 0.75) - quantile(sorted, count, 0.25);
    return (struct summary){ .median = median,
                             .least = sorted[0],
                             .spread = count > 1 && median > 0 ? range / 2 / median : NAN,
                             .low = sorted[rank],
                             .high = sorted[count - 1 - rank] };
}

bool is_steady(const double *samples, size_t count, double precision)
{
    /* With fewer than six samples, even their whole range is not a 95% interval. */
    struct summary summary = summarise(samples, count);
    return count >= 6 && summary.high - summary.low <= 2 * precision * summary.median;
}
