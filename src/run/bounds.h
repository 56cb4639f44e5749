/* Telling the user of an access outside a buffer or array. */
#pragma once

#include "rewrite/count_layout.h"
#include "run/run.h"

/* Fails with CLROOF_BOUNDS, and what is known of the access, if the count variant saw a miss. */
bool bounds_check(const struct run *run, const struct count_state *seen, clroof_error *error);
