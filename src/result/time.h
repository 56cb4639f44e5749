/* How long a kernel and its variants took. */
#pragma once

#include "result/schema.h"

enum timed_by { TIMED_BY_NONE, TIMED_BY_EVENT, TIMED_BY_HOST };

/* A time that the application itself took has only `median_s`, `samples` and `clock`. */
struct timing {
    double median_s, min_s;
    double spread; /* half the interquartile range, as a share of the median */
    double samples;
    double batch; /* launches averaged in each sample */
    struct maybe steady, cold;
    enum timed_by clock;
    figure_list samples_s;
    const struct leftovers *leftovers;
};

/* LLVM optimises the kernel before it is written back, or leaves that to the device's compiler. */
enum lowering { LOWERING_UNKNOWN, LOWERING_OPTIMISED, LOWERING_PLAIN };

struct variant_time {
    double median_s, spread;
    const char *set_aside;           /* why it bounds nothing, or NULL */
    struct maybe matches, identical; /* the control's output, beside the original's */
    enum lowering lowering;          /* the control's, and so that of all */
};

struct variant_times {
    struct variant_time control, memory, global, math, steering, empty;
};

extern const struct schema timed_by_schema, lowering_schema, timing_schema, variant_time_schema,
    variant_times_schema;
