/* Where the first contents of a buffer or image come from. launch/fill.h produces the bytes. */
#pragma once

#include "launch/datafile.h"
#include "launch/plan.h"
#include "launch/scope.h"

#define DATA_KEYS "fill range ramp values file"

/* How a run of scalars in each element is generated. Words are real just when the scalar is. */
struct fill_rule {
    struct field field;
    enum { RULE_RANDOM, RULE_RAMP, RULE_EXPRESSION } kind;
    union word first, step; /* of random data: the least value and the width of the range */
    const struct expr *expr;
};

/* One of `rules`, `data` and `file` is set. */
struct contents {
    uint64_t seed;
    struct fill_rule *rules;
    size_t rule_count;
    const unsigned char *data;
    struct datafile *file;
    size_t file_lanes; /* of the file's scalars in an element; 0 takes the file as bytes */
    uint64_t bytes;    /* in `data` or `file`, once laid out */
};

/* Reads the DATA_KEYS of `spec` for an argument whose layout, and size if any, are set. Data of a
 * known length give the size. `adopt_type` lets an array replace the layout. */
bool contents_read(struct plan_arg *arg, struct scope *scope, const json_t *spec, bool adopt_type);
