/* What a kernel wrote, kept on the host and compared with what another wrote. */
#ifndef ANALYSIS_OUTPUTS_H
#define ANALYSIS_OUTPUTS_H

#include "analysis/arguments.h"

/* Held in a scratch file, so it costs no memory and outlives the device. */
struct outputs;

/* Saves every argument that the kernel may change. */
struct outputs *outputs_save(const struct arguments *arguments, clroof_error *error);

/* Accepts NULL. */
void outputs_free(struct outputs *outputs);

/* A floating-point value agrees if it is within any one of these. A negative field is off; all
 * zero asks for a tolerance that suits each type. Integers must be equal, and NaN equals NaN. */
struct tolerance {
    double absolute, relative, ulps;
};

/* Compares the arguments now on the device with the saved ones of the same names:
 *   {"identical", "matches", "buffers": [{"name", "values", "differing", "max_absolute",
 *    "max_relative", "max_ulps", "first": [{"index", "field", "expected", "found"}]}]}
 * `tolerance` may be NULL. */
json_t *outputs_compare(const struct outputs *expected, const struct arguments *arguments,
                        const struct tolerance *tolerance, clroof_error *error);

#endif
