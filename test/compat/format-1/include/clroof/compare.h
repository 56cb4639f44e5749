/* Looking for regressions between two results (docs/compare.md). */
#ifndef CLROOF_COMPARE_H
#define CLROOF_COMPARE_H

#include "clroof/result.h"

CLROOF_BEGIN

/* Zero means the default in every field, and a NULL pointer means all defaults. */
typedef struct clroof_compare_options {
    double threshold; /* the slowdown that is a regression, as a share; default 0.1 */
    bool by_counts;   /* ignore times even where both results have them */
    void *reserved[4];
} clroof_compare_options;

/* Says of each kernel how it changed; "compare.regressions" counts those that fail the check.
 * On failure returns NULL and fills `error`. Free with clroof_result_free(). */
CLROOF_API clroof_result *clroof_compare(const clroof_result *before, const clroof_result *after,
                                         const clroof_compare_options *options,
                                         clroof_error *error);

CLROOF_END

#endif
