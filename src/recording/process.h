/* Running the application as a shell would. */
#pragma once

#include <stdint.h>

#include "base/cancel.h"
#include "recording/warden.h"

struct outcome {
    uint64_t started, ended; /* nanoseconds on the recorder's clock */
    int status;              /* as a shell would give it */
    int signal;              /* that ended it, or 0 */
};

/* The path of the program that `name` stands for, for g_free(). */
char *process_find(const char *name, clroof_error *error);

/* Waits for the program, and passes on the signals that would end the caller. Cancelling sends it
 * SIGTERM. Fails only if it could not be started. */
bool process_run(const char *program, const char *const *command, char *const *environment,
                 bool divert_output, const clroof_cancel *cancel, const struct warden *warden,
                 struct outcome *outcome, clroof_error *error);
