#include "base/progress.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/text.h"

void progress(const clroof_options *options, const char *format, ...)
{
    if (!options || !options->progress)
        return;
    char step[160];
    va_list list;
    va_start(list, format);
    vsnprintf(step, sizeof step, format, list);
    va_end(list);
    make_printable(step);
    options->progress(options->progress_context, step);
}
