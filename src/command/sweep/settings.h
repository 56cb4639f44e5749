/* A sweep's settings: the caller's over those of the launch file's "sweep". */
#pragma once

#include "clroof/sweep.h"
#include "command/sweep/search.h"
#include "run/difference.h"

struct settings {
    clroof_sweep_options given;
    enum strategy strategy;
    double fraction;
    struct tolerance tolerance;
    json_t *expect; /* buffers' names to their right contents, spelt as arguments */
};

/* `given` may be NULL. The settings point into it and into `contents`, a launch's. Release
 * `expect` either way. */
bool settings_read(struct settings *settings, const clroof_sweep_options *given,
                   const json_t *contents, clroof_error *error);

/* Whether they name a reference or the expected data. */
bool settings_name_reference(const struct settings *settings);
