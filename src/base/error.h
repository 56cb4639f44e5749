/* Filling a clroof_error. */
#pragma once

#include <stdbool.h>

#include "clroof/error.h"

#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))
#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* The arguments may point into `error->message`, to wrap a cause. A long message is cut. */
void error_set(clroof_error *error, clroof_status status, const char *format, ...)
    PRINTF_LIKE(3, 4);

static inline bool failed(void)
{
    return false;
}

/* `return fail(error, status, format, ...)`. A macro, so that analysers see that it is false. */
#define fail(...) (error_set(__VA_ARGS__), failed())

static inline bool fail_memory(clroof_error *error)
{
    return fail(error, CLROOF_SYSTEM, "out of host memory");
}
