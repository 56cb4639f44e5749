#include "roof/curves.h"

#include <math.h>
#include <stdbool.h>

/* Rates this close are one plateau, and plateaus this close are one level. */
static const double flat = 1.1, distinct = 1.17;

/* A step that loses less than this has not halved. */
static const double halving = 1.45;

struct plateau {
    size_t last;
    double top, floor;
};

/* Noise only lowers a rate, and no larger set is quicker, so later points repair earlier ones. */
static void repair(const struct point *curve, size_t count, double *rates)
{
    for (size_t i = count; i-- > 0;)
        rates[i] = fmax(curve[i].rate, i + 1 < count ? rates[i + 1] : 0);
}

static size_t find_plateaus(const double *rates, size_t count, double dram, struct plateau *found)
{
    size_t total = 0;
    for (size_t i = 0; i + 2 < count && rates[i + 1] > dram * distinct; i++) {
        if (rates[i] > rates[i + 2] * flat)
            continue;
        bool joins = total > 0 && found[total - 1].floor < rates[i + 1] * distinct;
        if (!joins && total == MAX_LEVELS)
            break;
        if (!joins)
            found[total++].top = rates[i];
        found[total - 1].last = i + 1;
        found[total - 1].floor = rates[i + 1];
    }
    return total;
}

size_t curve_levels(const struct point *curve, size_t count, double dram,
                    struct point levels[MAX_LEVELS])
{
    double rates[MAX_POINTS];
    struct plateau plateaus[MAX_LEVELS];
    repair(curve, count, rates);
    size_t total = find_plateaus(rates, count, dram, plateaus);
    for (size_t i = 0; i < total; i++) {
        /* A level ends half-way, by ratio, to the next. An inner one keeps part of a larger set,
         * which draws its fall out, so there the start of the fall counts. */
        double floor = plateaus[i].floor;
        double middle = i + 1 < total ? fmax(sqrt(floor * plateaus[i + 1].top), floor / flat)
                                      : sqrt(floor * dram);
        size_t last = plateaus[i].last;
        while (last + 1 < count && rates[last + 1] >= middle)
            last++;
        levels[i] = (struct point){ curve[last].size, plateaus[i].top };
    }
    return total;
}

static size_t fall_start(const struct point *curve, size_t count)
{
    size_t i = 0;
    while (i + 1 < count && !(curve[i].rate > curve[i + 1].rate * halving))
        i++;
    return i;
}

double curve_fall_start(const struct point *curve, size_t count)
{
    size_t i = fall_start(curve, count);
    return i + 1 < count ? curve[i].size : NAN;
}

double curve_fall_end(const struct point *curve, size_t count)
{
    size_t i = fall_start(curve, count);
    while (i + 1 < count && curve[i].rate > curve[i + 1].rate * halving)
        i++;
    return i + 1 < count && isfinite(curve[i + 1].rate) ? curve[i].size : NAN;
}
