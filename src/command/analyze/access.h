/* The analysis of memory accesses, and what the files behind it share. */
#ifndef COMMAND_ANALYZE_ACCESS_H
#define COMMAND_ANALYZE_ACCESS_H

#include "command/analyze/analysis.h"
#include "model/findings.h"

/* Refuses a wrong model before any long work. */
bool check_model(const struct device *device, clroof_error *error);

/* Fills "access", the access keys of "lines", and "findings". A variant that fails costs only a
 * note. */
bool analyze_access(struct analysis *analysis, clroof_error *error);

struct sample {
    struct traffic *traffic; /* for each model */
    size_t model_count;
    struct reuse *reuse; /* for each object */
    uint64_t groups, sampled_groups;
    double uncertainty;
    bool cut; /* some logs did not fit */
};

/* access_trace.c: replays sampled groups into the traffic of every model. */
bool access_trace(struct analysis *analysis, struct sample *sample, clroof_error *error);

#endif
