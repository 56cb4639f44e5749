/* One analysis under way: what its steps share. analyze.c runs them in order. */
#ifndef COMMAND_ANALYZE_ANALYSIS_H
#define COMMAND_ANALYZE_ANALYSIS_H

#include "command/analyze/analyze.h"
#include "model/verdict.h"
#include "run/variant.h"

struct analysis {
    const clroof_options *options;
    const struct analysis_request *request;
    const json_t *roof; /* or NULL */
    json_t *entry;      /* the kernel's entry in the result */

    struct run run;         /* counted, before any other step sees it */
    handle control;         /* the control variant, bound; or 0 */
    struct timings timings; /* NAN until time_kernel() */
    struct arena arena;
};

/* As run_recover(), and forgets a control that the crash took. */
static inline bool analysis_recover(struct analysis *analysis, clroof_error *error)
{
    if (!device_alive(analysis->run.device))
        analysis->control = 0;
    return run_recover(&analysis->run, error);
}

#endif
