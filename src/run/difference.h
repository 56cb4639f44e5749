/* How far two arrays of elements differ. Padding, and a 3-vector's fourth lane, do not count. */
#pragma once

#include "clroof/verify.h"
#include "launch/layout.h"
#include "result/check.h"

/* A floating-point value agrees if it is within any one of these. A negative field is off; all
 * zero asks for a tolerance that suits each type. Integers must be equal, and NaN equals NaN. */
struct tolerance {
    double absolute, relative, ulps;
};

/* `given` may be NULL. */
struct tolerance tolerance_from(const clroof_tolerance *given);

struct difference {
    const struct layout *layout;
    struct tolerance tolerance;
    const double *typical; /* for each field, from typical_size() */
    bool rounded;          /* integers stand for rounded fractions, so by default may be 1 apart */
    struct arena *arena;   /* for the tally's first mismatches */
    struct buffer_check *tally; /* starts as { .identical = true } */
};

/* The median size of a field's finite values other than 0; 0 if it has none. */
double typical_size(const struct layout *layout, const struct field *field, const void *elements,
                    size_t count);

/* Compares `count` more elements, the first of which has the index `start`. */
void difference_add(const struct difference *difference, uint64_t start, const void *expected,
                    const void *found, size_t count);
