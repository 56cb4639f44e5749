/* T1, the input format that Kernel Tuner and KTT share (docs/sweep.md). */
#pragma once

#include "base/json.h"

/* The contents of a launch file that says the same as the T1 file `t1`, read from `path`. */
json_t *t1_to_launch(const json_t *t1, const char *path, clroof_error *error);
