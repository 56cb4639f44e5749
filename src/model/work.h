/* A counted outline as operations and bytes, in all and for each source line. */
#pragma once

#include "result/kernel.h"
#include "rewrite/outline.h"

/* Finer than a result's `struct work`, which is made from it. */
struct counts {
    uint64_t operations[OPERATION_COUNT];
    uint64_t loaded[SPACE_IMAGE + 1], stored[SPACE_IMAGE + 1]; /* bytes, by space */
    uint64_t atomics;
    uint64_t loads, chained_loads; /* outside private memory */
};

struct counts counts_of(const struct outline *outline);

/* Floating-point operations of the type whose plain operation is `type`, a multiply-add as 2. */
double counts_flops(const struct counts *counts, enum operation type);
double counts_integer(const struct counts *counts);

/* Bytes loaded and stored. */
double counts_bytes(const struct counts *counts, enum space space);

struct work work_total(const struct outline *outline);

/* In order of file and line. */
line_list work_lines(const struct outline *outline, struct arena *arena);

/* Puts a blank line for `place` in its order, unless there is one. */
void lines_add(line_list *lines, struct place place, struct arena *arena);
