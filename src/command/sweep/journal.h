/* A sweep's rows, saved as they come so that it can resume: one line of JSON each, in a file whose
 * name holds the format's version. */
#ifndef COMMAND_SWEEP_JOURNAL_H
#define COMMAND_SWEEP_JOURNAL_H

#include "base/error.h"
#include "base/json.h"

/* Starts as { 0 }, which saves nothing. */
struct journal {
    char *path;
    int file;
};

/* Appends to `rows` what an interrupted run with the same `digest` saved, unless `fresh`. Fails
 * with CLROOF_INPUT if that run is still going, and otherwise with CLROOF_SYSTEM. */
bool journal_open(struct journal *journal, uint64_t digest, bool fresh, json_t *rows,
                  clroof_error *error);

/* After a failure it saves no more. */
bool journal_add(struct journal *journal, const json_t *row, clroof_error *error);

/* Removes the file if the sweep is `finished`. */
void journal_close(struct journal *journal, bool finished);

#endif
