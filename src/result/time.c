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
RECORD_SCHEMA(timing);

ENUM_SCHEMA(lowering, [LOWERING_OPTIMISED] = "optimised", [LOWERING_PLAIN] = "plain");

static const struct member variant_time_members[] = {
    MEMBER(struct variant_time, median_s),
    MEMBER(struct variant_time, spread, OMITTED_WITH(struct variant_time, median_s)),
    MEMBER(struct variant_time, set_aside, OMITTED_WITH(struct variant_time, median_s)),
};
RECORD_SCHEMA(variant_time);

static const struct member control_members[] = {
    { "", 0, &variant_time_schema, FLAT },
    MEMBER(struct variant_time, matches),
    MEMBER(struct variant_time, identical, OMITTED),
    ENUM_MEMBER(struct variant_time, lowering, lowering, OMITTED),
};
static const struct schema control_schema = TABLE(struct variant_time, control_members);

static const struct member variant_times_members[] = {
    ROW(struct variant_times, control, &control_schema),
    RECORD_MEMBER(struct variant_times, memory, variant_time),
    RECORD_MEMBER(struct variant_times, global, variant_time),
    RECORD_MEMBER(struct variant_times, math, variant_time),
    RECORD_MEMBER(struct variant_times, steering, variant_time, OMITTED),
    RECORD_MEMBER(struct variant_times, empty, variant_time),
};
RECORD_SCHEMA(variant_times);
