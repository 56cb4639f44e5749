#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"

void error_set(clroof_error *error, clroof_status status, const char *format, ...)
{
    static const char cut[] = "\n[cut short]";
    char message[sizeof error->message] = "";
    va_list list;
    va_start(list, format);
    int length = vsnprintf(message, sizeof message, format, list);
    va_end(list);
    if (length >= (int)sizeof message)
        memcpy(message + sizeof message - sizeof cut, cut, sizeof cut);
    /* Messages quote sources, logs and names, and end up on terminals. */
    make_printable(message);
    for (size_t end = strlen(message); end > 0 && message[end - 1] == '\n'; end--)
        message[end - 1] = '\0';
    error->status = status;
    memcpy(error->message, message, sizeof message);
}
