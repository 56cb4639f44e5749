/* What bounds a kernel, from the times of its variants and its distance from the ceilings
 * (docs/method.md). Any figure may be NAN. */
#ifndef MODEL_VERDICT_H
#define MODEL_VERDICT_H

#include "result/verdict.h"

/* Medians in seconds. */
struct timings {
    double full, control, memory, global, math, empty;
    /* What steers the kernel stays in every variant. These are the shares of the work on data that
     * the memory variant still does, and of the traffic that the math variant still makes. */
    double math_in_memory, memory_in_math;
};

struct verdict_facts {
    struct timings times;
    double launch_s;                                 /* of an empty kernel of one work-item */
    double global_share, local_share, compute_share; /* of their ceilings */
    double least_s; /* for its arithmetic and the bytes that it uses, at the ceilings */
    bool cached;    /* a cache holds the footprint */
    bool uses_local;
    bool idle;            /* it neither computes nor touches memory */
    bool underfilled;     /* too few work-items to occupy the device */
    double chained_share; /* of the loads, those whose address waits for their own last value */
};

/* Whether a variant is so much slower than the kernel that it bounds nothing. */
bool is_too_slow(double variant_s, const struct timings *times);

/* Its reason lives in the arena. */
struct verdict verdict_of(const struct verdict_facts *facts, struct arena *arena);

#endif
