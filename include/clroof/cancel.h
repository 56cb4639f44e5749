/* Ending a call early. Put a token in the `cancel` field of the options; once it is requested, each
 * call that holds it ends its child processes and fails with CLROOF_CANCELLED. No cache takes in
 * anything from the broken work, and a sweep keeps its finished rows for the next like call.
 *
 * Finished work is kept. If a launch or step had ended, clroof_analyze_many(), clroof_check() and
 * clroof_lab() return a result, which marks the others as failed or skipped. clroof_profile() and
 * clroof_check_program() send the program SIGTERM if it is still running, and return what they
 * have. */
#ifndef CLROOF_CANCEL_H
#define CLROOF_CANCEL_H

#include <stdbool.h>

#include "clroof/error.h"

CLROOF_BEGIN

typedef struct clroof_cancel clroof_cancel;

/* Never fails. Free with clroof_cancel_free(), once the calls that hold it have returned. */
CLROOF_API clroof_cancel *clroof_cancel_new(void);

/* These two are safe on any thread and in a signal handler. A request cannot be taken back, and
 * NULL is a token that is never requested. */
CLROOF_API void clroof_cancel_request(clroof_cancel *cancel);
CLROOF_API bool clroof_cancel_requested(const clroof_cancel *cancel);

/* Accepts NULL. */
CLROOF_API void clroof_cancel_free(clroof_cancel *cancel);

CLROOF_END

#endif
