/* Every event of a recording in Chrome's trace format, which Perfetto opens. */
#pragma once

#include "command/profile/recording.h"

bool chrome_trace_write(const struct recording *recording, const char *path, clroof_error *error);
