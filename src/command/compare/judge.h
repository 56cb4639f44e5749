/* How one kernel changed between two results. */
#ifndef COMMAND_COMPARE_JUDGE_H
#define COMMAND_COMPARE_JUDGE_H

#include "base/json.h"

struct criteria {
    double threshold;
    double drift; /* as for contrast_times() */
    bool by_counts;
};

/* A new "comparison" object (docs/compare.md). One of the kernels may be NULL. */
json_t *judge_kernel(const json_t *before, const json_t *after, const struct criteria *criteria);

#endif
