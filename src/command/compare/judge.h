/* How one kernel changed between two results. */
#pragma once

#include "result/kernel.h"

struct criteria {
    double threshold;
    double drift; /* as for contrast_times() */
    bool by_counts;
};

/* One of the kernels may be NULL. The answer lives in the arena. */
struct kernel_change *judge_kernel(const struct kernel_result *before,
                                   const struct kernel_result *after,
                                   const struct criteria *criteria, struct arena *arena);
