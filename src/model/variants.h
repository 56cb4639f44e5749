/* Which timings of variants count as evidence (docs/method.md). Any figure may be NAN. */
#pragma once

#include "base/stats.h"
#include "result/verdict.h"

/* Whether one lowering's control is surely nearer the kernel's time than another's. Each is given
 * as the ratios of its times to the kernel's. */
bool is_more_faithful(struct summary one, struct summary other);

/* The range of fewer is no 95% interval. */
enum { ENOUGH_ROUNDS = 6 };

/* Whether a control with these ratios, from so many rounds, is faster than chance would make it.
 * With too few, only a halved time counts. */
bool is_surely_faster(struct summary ratios, size_t rounds);

/* Whether it is not, but more rounds are likely to show it. */
bool may_prove_faster(struct summary ratios);

/* Why each variant bounds nothing; NULL for one that does, or was not timed. */
struct objections {
    const char *memory, *global, *math, *steering, *empty;
};

struct objections objections_to(const struct verdict_facts *facts);

/* The timings, with NAN for each variant that meets an objection. */
struct timings sound_timings(const struct verdict_facts *facts);
