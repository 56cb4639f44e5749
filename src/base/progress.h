/* Telling the caller what long work is doing. */
#pragma once

#include "base/error.h"
#include "clroof/options.h"

/* `options` may be NULL. */
void progress(const clroof_options *options, const char *format, ...) PRINTF_LIKE(2, 3);
