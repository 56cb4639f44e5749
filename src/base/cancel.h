/* Noticing that the caller has had enough. Every wait for another process looks at the token, so
 * other code needs to only where it would keep or repeat work after a failure. */
#pragma once

#include "base/error.h"
#include "clroof/options.h"

/* The longest that a wait goes without looking at its token. */
enum { CANCEL_LOOK_MS = 50 };

/* The token of `options`, which may be NULL. */
const clroof_cancel *cancel_of(const clroof_options *options);

/* Whether it has been requested. If so, fills `error`. */
bool cancelled(const clroof_cancel *cancel, clroof_error *error);

/* Waits until `descriptor` can be read or has closed. False once `cancel` is requested, or at
 * `deadline` on clock_now(), which may be INFINITY. */
bool wait_readable(int descriptor, double deadline, const clroof_cancel *cancel);
