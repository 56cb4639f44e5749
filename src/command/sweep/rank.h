/* Ordering a sweep's rows, from its result alone. */
#ifndef COMMAND_SWEEP_RANK_H
#define COMMAND_SWEEP_RANK_H

#include "base/error.h"
#include "base/json.h"

struct standing {
    json_t *row;
    uint64_t problem;
    double seconds;       /* undisturbed; INFINITY if it was not timed */
    size_t place, rivals; /* from 0, and how many rows its problem has */
};

/* The rows that count, by problem and then best first, up to one with a NULL row. For free(). */
struct standing *standings(const json_t *root, clroof_error *error);

/* Puts the rows in the order of the space, and gives each its "rank" and "slowdown". */
bool rank_rows(json_t *root, clroof_error *error);

bool row_counts(const json_t *row);

#endif
