/* The main loop of a helper program; base/child.h is the other side. */
#pragma once

#include <stddef.h>

#include "base/channel.h"
#include "base/error.h"

/* `run` fills the empty object `reply`. Failing with CLROOF_CRASH or CLROOF_TIMEOUT says that the
 * process is beyond use, and the parent ends it. */
struct handler {
    const char *verb;
    bool (*run)(void *state, const json_t *request, json_t *reply, clroof_error *error);
};

/* Answers requests until the parent goes, and returns the status for main(). If `window` is not
 * NULL, it is first pointed at the memory shared with the parent. */
int serve(const struct handler *handlers, size_t count, void *state, void **window);
