/* A sweep under way: what its stages share. sweep.c runs them in order. */
#pragma once

#include "base/clock.h"
#include "command/sweep/runner.h"
#include "command/sweep/search.h"
#include "result/result.h"

struct sweep {
    const clroof_launch *launch;
    clroof_options options;
    struct tuning tuning;
    struct search_space space;
    struct search search;
    struct runner runner; /* the calling thread's */
    const char *kernel;   /* its name */
    double started;       /* as if earlier runs had led straight into this one */

    clroof_result *result;
    struct arena *arena; /* the result's */
    GHashTable *places;  /* from a row's index to its place in the result, plus 1 */
    char *journal_path;  /* NULL while rows are not saved */
    int journal;
};

/* When its time limit is up, on clock_now(); 0 if it has none. */
static inline double sweep_deadline(const struct sweep *sweep)
{
    double limit = sweep->tuning.given.time_limit_s;
    return limit > 0 ? sweep->started + limit : 0;
}

static inline bool sweep_is_overdue(const struct sweep *sweep)
{
    return sweep_deadline(sweep) > 0 && clock_now() > sweep_deadline(sweep);
}
