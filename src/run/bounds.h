/* Telling the user of an access outside a buffer or array. */
#pragma once

#include "rewrite/count_layout.h"
#include "run/run.h"

/* The argument that owns an object's memory, or NULL for a declared array. */
struct plan_arg *owner_of(const struct run *run, const struct object *object);

/* Fails with CLROOF_DRIVER if no sound launch of the count variant leaves this state. The rest take
 * only a state that passed. */
bool bounds_believe(const struct run *run, const struct count_state *seen, clroof_error *error);

/* Lengthens each buffer that was overrun by no more than the run's margin, and adds it to the
 * run's overruns. Returns whether there was any. */
bool bounds_lengthen(struct run *run, const struct count_state *seen);

/* Fails with CLROOF_BOUNDS, and what is known of the access, if the count variant saw a miss. */
bool bounds_check(const struct run *run, const struct count_state *seen, clroof_error *error);
