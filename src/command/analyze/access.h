/* What the files behind analyze_access() share. */
#ifndef COMMAND_ANALYZE_ACCESS_H
#define COMMAND_ANALYZE_ACCESS_H

#include "command/analyze/study.h"
#include "model/findings.h"

struct sample {
    struct traffic traffic[MAX_MODELS];
    size_t model_count;
    struct reuse *reuse; /* for each object */
    uint64_t groups, sampled_groups;
    double uncertainty;
    bool cut; /* some logs did not fit */
};

/* access_trace.c: replays sampled groups into the traffic of every model. */
bool access_trace(struct study *study, struct sample *sample, clroof_error *error);

/* access_gain.c: measures what the findings that have a remedy cost, and says so in them. */
void access_measure_gains(struct study *study, const struct sample *sample);

#endif
