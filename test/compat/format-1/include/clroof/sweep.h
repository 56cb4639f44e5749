/* Building, checking and timing a kernel over its launch's parameters (docs/sweep.md). */
#ifndef CLROOF_SWEEP_H
#define CLROOF_SWEEP_H

#include <stdint.h>

#include "clroof/verify.h"

CLROOF_BEGIN

/* Zero means the launch file's setting or else the default, and so does a NULL pointer. */
typedef struct clroof_sweep_options {
    const char *search;  /* "all", "random" or "local" */
    uint64_t limit;      /* the most configurations to try */
    double time_limit_s; /* after which no more are started */
    uint64_t seed;
    const char *problem;       /* the parameters that set the problem, with commas, or "none" */
    const char *reference;     /* a kernel of the source, or a launch file */
    const char *const *expect; /* NAME=FILE strings, up to a NULL */
    clroof_tolerance tolerance;
    bool no_check;
    bool timing_only;            /* analyses no row */
    bool fresh;                  /* does not resume */
    unsigned top;                /* how many rows of each problem to analyse */
    unsigned jobs;               /* builds at once */
    unsigned shard, shard_count; /* the part to run, from 1, and the number of parts */
    void *reserved[8];
} clroof_sweep_options;

/* Configurations that fail become rows, so a result may have none that counts. Rows are kept in
 * the cache until it returns, and a like call after an interruption goes on from them.
 * On failure returns NULL and fills `error`. Free with clroof_result_free(). */
CLROOF_API clroof_result *clroof_sweep(const clroof_launch *launch,
                                       const clroof_sweep_options *settings,
                                       const clroof_options *options, clroof_error *error);

/* Writes a sweep's rows in T4, the result format of Kernel Tuner and KTT. */
CLROOF_API bool clroof_save_t4(const clroof_result *result, const char *path, clroof_error *error);

CLROOF_END

#endif
