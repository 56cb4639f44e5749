/* How one kernel's outputs compare with another's. */
#pragma once

#include "result/schema.h"

/* A value beyond the tolerance. NaN, infinities and integers above 2^63 are strings. */
struct mismatch {
    uint64_t index;    /* of its element */
    const char *field; /* within that: "", "[2]", "pos[0]" */
    struct literal expected, found;
};

struct buffer_check {
    const char *name;
    bool missing; /* the kernel that is checked has no such buffer, and the rest is blank */
    bool identical;
    uint64_t values, differing;
    double max_absolute, max_relative, max_ulps;
    LIST(struct mismatch) first;
};
typedef LIST(struct buffer_check) buffer_check_list;

struct check {
    bool identical; /* bit for bit */
    bool matches;   /* within the tolerance */
    buffer_check_list buffers;
};

extern const struct schema buffer_check_schema, check_schema;

/* The first buffer that is missing or differs, or NULL. */
const struct buffer_check *check_first_wrong(const struct check *check);
