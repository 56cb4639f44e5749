/* A sweep's settings: the caller's over those of the launch file's "sweep". */
#pragma once

#include "clroof/sweep.h"
#include "launch/plan.h"

enum strategy { SEARCH_ALL, SEARCH_RANDOM, SEARCH_LOCAL };

struct tuning {
    clroof_sweep_options given;
    enum strategy strategy;
    double fraction;
    bool names_reference; /* a kernel or launch, or else the expected data */
    json_t *expect;       /* buffers' names to their right contents, spelt as arguments */
};

/* `given` may be NULL. The tuning points into it and into `launch`. Free it either way. */
bool tuning_read(struct tuning *tuning, const clroof_sweep_options *given,
                 const clroof_launch *launch, clroof_error *error);
void tuning_free(struct tuning *tuning);

/* Makes a plan like `own`, that of `launch`, in which the buffers to be checked start with their
 * expected contents, and sets their flags in `wanted`. */
bool tuning_plan_expected(const struct tuning *tuning, const clroof_launch *launch,
                          const struct signature *signature, const struct plan *own,
                          struct plan *expected, bool *wanted, clroof_error *error);
