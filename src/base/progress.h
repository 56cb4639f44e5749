/* Telling the caller what long work is doing. */
#ifndef BASE_PROGRESS_H
#define BASE_PROGRESS_H

#include "base/error.h"
#include "clroof/options.h"

/* `options` may be NULL. */
void progress(const clroof_options *options, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
