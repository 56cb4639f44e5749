/* A sweep's rows, saved as they come so that it can resume: one line of JSON each, in a file whose
 * name holds the format's version. */
#pragma once

#include "result/kernel.h"

/* Starts as { 0 }, which saves nothing. */
struct journal {
    char *path;
    int file;
};

/* Appends to `rows` what an interrupted run with the same `digest` saved, or discards that if
 * `rows` is NULL. Fails with CLROOF_INPUT if that run is still going, else with CLROOF_SYSTEM. */
bool journal_open(struct journal *journal, uint64_t digest, kernel_list *rows, struct arena *arena,
                  clroof_error *error);

/* After a failure it saves no more. */
bool journal_add(struct journal *journal, const struct kernel_result *row, clroof_error *error);

/* Removes the file if the sweep is `finished`. */
void journal_close(struct journal *journal, bool finished);
