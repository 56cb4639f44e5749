/* Which timings of variants count as evidence (docs/method.md). Any figure may be NAN. */
#pragma once

#include "result/verdict.h"

/* Whether the variants should be written in the other lowering, given the time of its control. */
bool is_more_faithful(double other_control_s, const struct timings *times);

/* Why each variant bounds nothing; NULL for one that does, or was not timed. */
struct objections {
    const char *memory, *global, *math, *steering, *empty;
};

struct objections objections_to(const struct verdict_facts *facts);

/* The timings, with NAN for each variant that meets an objection. */
struct timings sound_timings(const struct verdict_facts *facts);
