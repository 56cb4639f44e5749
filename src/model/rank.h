/* Ordering a sweep's rows, from its result alone. */
#pragma once

#include "result/result.h"

struct standing {
    struct kernel_result *kernel;
    size_t problem;       /* numbered in the order of their first rows */
    double seconds;       /* undisturbed; INFINITY if it was not timed */
    size_t place, rivals; /* from 0, and how many rows its problem has */
};

/* The rows that are "ok", by problem and then best first, up to one with a NULL kernel. For
 * g_free(). */
struct standing *standings(const clroof_result *result);

/* Puts the rows in the order of the space, and gives each its rank and slowdown. */
void rank_rows(clroof_result *result);
