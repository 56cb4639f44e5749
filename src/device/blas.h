/* CLBlast, as a yardstick. The worker opens it when asked, so nothing needs it to build or run. */
#pragma once

#include "device/device.h"

/* The sum of the `n` elements of `a`; or, if `b` is set, A B for n x n matrices stored by rows. */
struct blas_call {
    bool is_double;
    uint64_t n;
    handle a, b, out;
};

/* Makes the call `repeats` times, and gives the time of one by the host's clock: it is several
 * kernels, of which an event would cover only the last. The first call compiles them.
 * Fails with CLROOF_UNSUPPORTED where the library is not installed. */
bool blas_time(struct device *device, const struct blas_call *call, unsigned repeats,
               double *seconds, clroof_error *error);
