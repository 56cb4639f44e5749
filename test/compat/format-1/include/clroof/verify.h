/* Checking a kernel on two devices (docs/compare.md). */
#ifndef CLROOF_VERIFY_H
#define CLROOF_VERIFY_H

#include "clroof/launch.h"
#include "clroof/options.h"
#include "clroof/result.h"

CLROOF_BEGIN

/* A floating-point value passes if it is within any field that is not zero. With all zero, the
 * tolerance suits each type. */
typedef struct clroof_tolerance {
    double absolute, relative, ulps;
    bool exact; /* allows no difference */
} clroof_tolerance;

/* Runs the launch on the options' device and on `against`, and compares what they write; the
 * answer is the result's "verify.passed". `tolerance` and `options` may be NULL.
 * On failure returns NULL and fills `error`. Free with clroof_result_free(). */
CLROOF_API clroof_result *clroof_verify(const clroof_launch *launch, const char *against,
                                        const clroof_tolerance *tolerance,
                                        const clroof_options *options, clroof_error *error);

CLROOF_END

#endif
