#include "result/time.h"

#include "result/table.h"

ENUM_SCHEMA(timed_by, [TIMED_BY_EVENT] = "event", [TIMED_BY_HOST] = "host");

static const struct member timing_members[] = {
    MEMBER(struct timing, median_s),
    MEMBER(struct timing, min_s, OMITTED_WITH(struct timing, batch)),
    MEMBER(struct timing, spread, OMITTED_WITH(struct timing, batch)),
    MEMBER(struct timing, samples, WHOLE),
    MEMBER(struct timing, batch, WHOLE, OMITTED),
    MEMBER(struct timing, steady, OMITTED),
    ENUM_MEMBER(struct timing, clock, timed_by),
    MEMBER(struct timing, samples_s, OMITTED_WITH(struct timing, batch)),
    MEMBER(struct timing, cold, OMITTED),
};
OPEN_SCHEMA(timing);

ENUM_SCHEMA(lowering, [LOWERING_OPTIMISED] = "optimised", [LOWERING_PLAIN] = "plain");

static const struct member variant_time_members[] = {
    MEMBER(struct variant_time, median_s),
    MEMBER(struct variant_time, spread, OMITTED_WITH(struct variant_time, median_s)),
    MEMBER(struct variant_time, set_aside, OMITTED_WITH(struct variant_time, median_s)),
};
RECORD_SCHEMA(variant_time);

#define ONCE_TIMED OMITTED_WITH(struct variant_times, control.median_s)

static const struct member variant_times_members[] = {
    MEMBER(struct variant_times, control.matches),
    MEMBER(struct variant_times, control.median_s),
    MEMBER(struct variant_times, control.identical, OMITTED),
    MEMBER(struct variant_times, control.spread, ONCE_TIMED),
    MEMBER(struct variant_times, control.set_aside, ONCE_TIMED),
    ENUM_MEMBER(struct variant_times, control.lowering, lowering, OMITTED),
    RECORD_MEMBER(struct variant_times, memory, variant_time),
    RECORD_MEMBER(struct variant_times, global, variant_time),
    RECORD_MEMBER(struct variant_times, math, variant_time),
    RECORD_MEMBER(struct variant_times, steering, variant_time, OMITTED),
    RECORD_MEMBER(struct variant_times, empty, variant_time),
};
RECORD_SCHEMA(variant_times);
