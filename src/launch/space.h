/* The combinations of a sweep's parameters. Each has an index, in which the first parameter varies
 * most slowly. */
#pragma once

#include "launch/launch.h"
#include "launch/signature.h"
#include "result/schema.h"

struct axis {
    const char *name;
    literal_list values;
    uint64_t stride;
    bool in_launch; /* the sizes or the arguments name it */
    bool sets_problem;
};

struct search_space {
    struct axis axes[PARAM_LIMIT];
    size_t axis_count;
    uint64_t size; /* before the conditions */
    literal_list conditions;
    const clroof_launch *launch;
    struct cursor *cursor; /* so one thread at a time may ask about the conditions */
};

/* Points into `launch`, and keeps names and literals in `arena`. Fails if a condition cannot be
 * evaluated. Free it either way. */
bool space_init(struct search_space *space, const clroof_launch *launch, struct arena *arena,
                clroof_error *error);
void space_free(struct search_space *space);

/* Settles which parameters set the problem: those in `names`, which has commas or is "none", or if
 * that is NULL those that change the data. `signature` is NULL if the kernel does not build. */
bool space_find_problem(struct search_space *space, const char *names,
                        const struct signature *signature, clroof_error *error);

/* Which of an axis's values a combination has. */
uint64_t space_digit(const struct axis *axis, uint64_t index);

/* A new launch that has only the combination's values. */
clroof_launch *space_launch(const struct search_space *space, uint64_t index);

/* Gives another launch those of the combination's values that set the problem. */
void space_pose_problem(const struct search_space *space, uint64_t index, clroof_launch *other);

/* Whether a combination meets the conditions. One that divides by zero does not. */
bool space_allows(const struct search_space *space, uint64_t index);

/* The first combination with the same problem, whether allowed or not. */
uint64_t space_problem(const struct search_space *space, uint64_t index);

enum { SEEK_STEPS = 1 << 16 };

/* The first allowed combination from `index` on, and the first after it; `size` if there is none.
 * With `alike`, only those of the same problem. A space may be too large to walk, so after
 * SEEK_STEPS these give the place that they have come to, which need not be allowed. */
uint64_t space_seek(const struct search_space *space, uint64_t index, bool alike);
uint64_t space_next(const struct search_space *space, uint64_t index, bool alike);
