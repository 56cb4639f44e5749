/* The combinations of a sweep's parameters. Each has an index, in which the first parameter varies
 * most slowly. */
#pragma once

#include "base/error.h"
#include "base/json.h"

enum { MAX_AXES = 64 };

struct axis {
    const char *name;
    const json_t *values;
    uint64_t length, stride;
    bool sets_problem;
};

struct search_space {
    struct axis axes[MAX_AXES];
    size_t axis_count;
    uint64_t size; /* before the conditions */
    const json_t *contents;
};

/* Points into `contents`, a launch's. Fails if a condition cannot be evaluated. */
bool space_init(struct search_space *space, const json_t *contents, clroof_error *error);

/* Which of an axis's values a combination has, and that value. */
uint64_t space_digit(const struct axis *axis, uint64_t index);
const json_t *space_value(const struct axis *axis, uint64_t index);

/* A new object with each parameter's value. */
json_t *space_params(const struct search_space *space, uint64_t index);

/* Whether a combination meets the conditions. One that divides by zero does not. */
bool space_allows(const struct search_space *space, uint64_t index);

/* The first combination with the same problem, whether allowed or not. */
uint64_t space_problem(const struct search_space *space, uint64_t index);

/* The first allowed combination from `index` on, and the first after it; `size` if there is none.
 * With `alike`, only those of the same problem. */
uint64_t space_seek(const struct search_space *space, uint64_t index, bool alike);
uint64_t space_next(const struct search_space *space, uint64_t index, bool alike);
