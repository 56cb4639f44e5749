/* Making a compiler's log point at the user's files. */
#ifndef DEVICE_BUILD_LOG_H
#define DEVICE_BUILD_LOG_H

#include "base/text.h"

/* NVIDIA's compiler ignores #line and writes "<kernel>:N:", counting the lines of `source` itself.
 * Appends `log` with each such place turned into the file and line that the directives give. */
void build_log_locate(struct text *out, const char *log, const char *source);

#endif
