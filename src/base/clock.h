/* The host's clock. */
#pragma once

#include <time.h>

/* Seconds since some fixed moment; never runs backwards. */
static inline double clock_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
