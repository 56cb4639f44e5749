/* Summaries of noisy samples, and the rule for when there are enough. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { MAX_SAMPLES = 200 };

struct summary {
    double median, least;
    double spread;    /* half the interquartile range, as a share of the median */
    double low, high; /* a distribution-free 95% interval for the median */
};

/* Looks at the first MAX_SAMPLES. Every field is NAN when there are none. */
struct summary summarise(const double *samples, size_t count);

/* Whether the median is known to within the share `precision` of itself. */
bool is_steady(const double *samples, size_t count, double precision);
