/* Every event of a recording in Chrome's trace format, which Perfetto opens. */
#ifndef COMMAND_PROFILE_CHROME_TRACE_H
#define COMMAND_PROFILE_CHROME_TRACE_H

#include "command/profile/recording.h"

bool chrome_trace_write(const struct recording *recording, const char *path, clroof_error *error);

#endif
