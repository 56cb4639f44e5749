/* What bounds a kernel (docs/method.md). */
#ifndef RESULT_VERDICT_H
#define RESULT_VERDICT_H

#include "result/roofline.h"

enum bound {
    BOUND_UNKNOWN,
    BOUND_MEMORY,
    BOUND_LOCAL_MEMORY,
    BOUND_COMPUTE,
    BOUND_BALANCED,
    BOUND_LATENCY,
    BOUND_LAUNCH,
};

struct verdict {
    enum bound bound;
    enum memory_level level; /* DRAM or a cache, for BOUND_MEMORY */
    const char *reason;      /* NULL if the kernel was not analysed */
    double gain;             /* the most that tuning that side could give, as a speed-up */
    const struct leftover *leftovers;
};

extern const struct schema bound_schema, verdict_schema;

#endif
