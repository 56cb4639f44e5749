/* One analysis under way: what its steps share. analyze.c runs them in order. */
#pragma once

#include "command/analyze/analyze.h"
#include "model/flow.h"
#include "model/lowerings.h"
#include "model/traffic.h"
#include "model/verdict.h"
#include "run/variant.h"
#include "target/target.h"

/* The program in a form for which NVIDIA's driver logs the kernel's resources. */
struct telling_source {
    const char *text, *options;
};

struct analysis {
    const clroof_options *options;
    const struct analysis_request *request;
    const struct roof *roof;      /* or NULL */
    const struct target *target;  /* what the figures describe */
    struct kernel_result *kernel; /* what the steps have found */
    struct arena *kept;           /* the caller's, for all that `kernel` points to */

    struct run_request opened;            /* what the run was opened with */
    const struct kernel_result *examined; /* by the checker, in `kept`; NULL unless it was asked */

    struct run run;       /* counted, before any other step sees it */
    handle control;       /* the optimised control variant, bound; or 0 */
    handle plain_control; /* the plain one, likewise */
    struct outline
        plain_outline; /* empty unless that control's output is as right as the other's */
    struct head_start head_start;
    struct telling_source telling;
    struct compiler_job *compiler; /* see resources.h */
    double spill_bytes;            /* as in struct verdict_facts */
    struct timings timings;        /* NAN until time_kernel() */
    struct waiting waiting;        /* set by describe_units() */
    architecture_list models;
    traffic_list traffic; /* under each of them; empty unless accesses were traced */
    handle trace;         /* the trace variant, for the groups of the first */
    flow_list flows;      /* through the target's caches; empty unless those were modelled */
    struct arena arena;   /* for what ends with the analysis */
};

/* Adds a sentence to the kernel's notes, as by printf(). */
#define ANALYSIS_NOTE(analysis, ...)                                                               \
    list_printf((analysis)->kept, &(analysis)->kernel->notes, __VA_ARGS__)

/* NULL if the roof is another device's, which says nothing about a time taken here. */
static inline const struct roof *own_roof(const struct analysis *analysis)
{
    return analysis->roof && !analysis->roof->projected ? analysis->roof : NULL;
}

/* Whether figures under the model are the target's, and not those of some other machine. */
static inline bool is_targets_model(const struct analysis *analysis,
                                    const struct architecture *model)
{
    return !analysis->target->present || model->native;
}

/* As run_recover(), and forgets a control that the crash took. */
static inline bool analysis_recover(struct analysis *analysis, clroof_error *error)
{
    if (!device_alive(analysis->run.device))
        analysis->control = analysis->plain_control = 0;
    return run_recover(&analysis->run, error);
}
