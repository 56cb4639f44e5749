/* A sweep's rows: one kernel of the result for each configuration. */
#pragma once

#include "command/sweep/sweep.h"

struct kernel_result *row_new(const struct sweep *sweep, uint64_t index, struct arena *arena);

/* "A=1 B=2", for g_free(). */
char *row_label(const struct kernel_result *kernel);

void row_set_failure(struct kernel_result *kernel, const clroof_error *error, struct arena *arena);

/* Gives a row its time, and the rates that follow from it. */
void row_set_time(struct kernel_result *kernel, struct timing time, enum row_timed how);

/* The result's row for a configuration, or NULL. It moves when another is added. */
struct kernel_result *row_find(const struct sweep *sweep, uint64_t index);

/* Takes a row, whose parts are in the result's arena, into the result, in place of any that it has
 * for that configuration. */
void row_keep(struct sweep *sweep, const struct kernel_result *kernel);
