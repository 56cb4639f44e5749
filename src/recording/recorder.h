/* Running a program under the capture layer, and reading what that left. */
#pragma once

#include "recording/injection.h"
#include "recording/process.h"
#include "recording/recording.h"
#include "recording/workspace.h"

/* Starts as { 0 }. */
struct recorder {
    struct workspace workspace;
    struct injection injection;
    struct outcome outcome;
    struct recording recording; /* after recorder_read() */
};

/* `command` is a program and its arguments, up to a NULL. Fails only if it could not be started.
 * Close the recorder either way. */
bool recorder_run(struct recorder *recorder, const char *const *command,
                  const struct copy_policy *policy, bool divert_output, const clroof_cancel *cancel,
                  clroof_error *error);

/* The recording lives in `arena`. */
bool recorder_read(struct recorder *recorder, struct arena *arena, clroof_error *error);

/* Removes the copies. */
void recorder_close(struct recorder *recorder);
