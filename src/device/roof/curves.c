#include "device/roof/curves.h"

/* Rates this close are one plateau, and plateaus this close are one level. */
static const double flat = 1.1, distinct = 1.15;

/* A GPU's first plateau is very even, and it keeps nine tenths of that rate well past its end. */
static const double first_fall = 1.07;

/* A step that loses less than this has not halved, and a fall that loses less is not one. */
static const double halving = 1.45, deep = 1.8;

struct plateau {
    size_t first, last;
};

static double typical(const double *rates, struct plateau plateau)
{
    return rates[(plateau.first + plateau.last) / 2];
}

/* Noise only lowers a rate, and no larger set is quicker, so later points repair earlier ones. */
static void repair(const struct bandwidth_point *curve, size_t count, double *rates)
{
    for (size_t i = count; i-- > 0;)
        rates[i] = fmax(curve[i].bandwidth, i + 1 < count ? rates[i + 1] : 0);
}

static size_t find_plateaus(const double *rates, size_t count, double dram, struct plateau *found)
{
    size_t total = 0;
    for (size_t i = 0; i + 2 < count && rates[i + 1] > dram * distinct; i++) {
        if (rates[i] > rates[i + 2] * flat)
            continue;
        /* Each cache is several times the one before, so a shelf on the way down is no level. */
        bool joins = total > 0 && typical(rates, found[total - 1]) < rates[i + 1] * distinct;
        if (joins)
            found[total - 1].last = i + 1;
        else if (total < MAX_LEVELS && (total == 0 || i + 1 >= found[total - 1].last + 4))
            found[total++] = (struct plateau){ i, i + 1 };
    }
    return total;
}

size_t curve_levels(const struct bandwidth_point *curve, size_t count, double dram, bool gpu,
                    struct bandwidth_point levels[MAX_LEVELS])
{
    double rates[MAX_POINTS];
    struct plateau plateaus[MAX_LEVELS];
    repair(curve, count, rates);
    size_t total = find_plateaus(rates, count, dram, plateaus);
    for (size_t i = 0; i < total; i++) {
        /* A level ends half-way, by ratio, to the next. An inner one keeps part of a larger set,
         * which draws its fall out, so there the start of the fall counts. */
        double own = typical(rates, plateaus[i]), fall = gpu && i == 0 ? first_fall : flat;
        double end = i + 1 < total ? fmax(sqrt(own * typical(rates, plateaus[i + 1])), own / fall)
                                   : sqrt(own * dram);
        size_t last = plateaus[i].first;
        while (last + 1 < count && rates[last + 1] >= end)
            last++;
        double best = i == 0 ? rates[0] : rates[plateaus[i].first];
        levels[i] = (struct bandwidth_point){ curve[last].bytes, best };
    }
    return total;
}

double curve_fall_start(const struct bandwidth_point *curve, size_t count)
{
    for (size_t i = 0; i + 1 < count; i++)
        if (curve[i].bandwidth > curve[i + 1].bandwidth * halving)
            return curve[i].bytes;
    return NAN;
}

double curve_fall_end(const struct bandwidth_point *curve, size_t count)
{
    double rates[MAX_POINTS];
    repair(curve, count, rates);
    for (size_t i = 2; i + 1 < count; i++)
        if (rates[0] > rates[i] * deep && rates[i] < rates[i + 1] * flat)
            return rates[i - 1] > rates[i] * flat ? curve[i].bytes : NAN;
    return NAN;
}
