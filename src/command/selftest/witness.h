/* What a known kernel shows when it is simply run, with no rewriting and no model. */
#pragma once

#include "base/stats.h"
#include "command/selftest/known.h"
#include "result/check.h"

struct witness {
    const struct check *output; /* beside the known one */

    struct summary twin_gain; /* of a lesson: how many times faster its mended kernel is */

    /* Of a long launch of the arithmetic kernel. */
    struct summary over_host;    /* clroof's time, over the host's from launch to finish */
    struct summary over_quarter; /* that time, over four times that of a quarter of the work */
    const char *clock_doubt;     /* why clroof does not use the driver's events, or NULL */
};

/* `output` lives in `arena`, and is there even if a later step fails. */
bool witness_take(struct witness *witness, const struct known *known, const clroof_launch *launch,
                  struct device *device, struct arena *arena, clroof_error *error);
