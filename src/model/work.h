/* A counted outline as operations and bytes, in all and for each source line. */
#ifndef MODEL_WORK_H
#define MODEL_WORK_H

#include "rewrite/outline.h"

struct counts {
    uint64_t operations[OPERATION_COUNT];
    uint64_t loaded[SPACE_IMAGE + 1], stored[SPACE_IMAGE + 1]; /* bytes, by space */
    uint64_t atomics;
    uint64_t loads, chained_loads; /* outside private memory */
};

struct counts work_total(const struct outline *outline);

/* Floating-point operations of the type whose plain operation is `type`, a multiply-add as 2. */
uint64_t work_flops(const struct counts *work, enum operation type);
uint64_t work_integer(const struct counts *work);

/* Sets the keys of a result's "work" in `object`, all but the footprint. */
void work_put(json_t *object, const struct counts *work);

/* A result's "lines", in order of file and line; NULL if memory ran out. */
json_t *work_lines(const struct outline *outline);

#endif
