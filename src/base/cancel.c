#include "base/cancel.h"

#include <errno.h>
#include <glib.h>
#include <math.h>
#include <poll.h>
#include <stdatomic.h>

#include "base/clock.h"

struct clroof_cancel {
    atomic_bool requested;
};

clroof_cancel *clroof_cancel_new(void)
{
    return g_new0(clroof_cancel, 1);
}

void clroof_cancel_request(clroof_cancel *cancel)
{
    if (cancel)
        cancel->requested = true;
}

bool clroof_cancel_requested(const clroof_cancel *cancel)
{
    return cancel && cancel->requested;
}

void clroof_cancel_free(clroof_cancel *cancel)
{
    g_free(cancel);
}

const clroof_cancel *cancel_of(const clroof_options *options)
{
    return options ? options->cancel : NULL;
}

bool cancelled(const clroof_cancel *cancel, clroof_error *error)
{
    if (!clroof_cancel_requested(cancel))
        return false;
    error_set(error, CLROOF_CANCELLED, "the run was cancelled");
    return true;
}

bool wait_readable(int descriptor, double deadline, const clroof_cancel *cancel)
{
    double longest_s = cancel ? CANCEL_LOOK_MS / 1e3 : 3600;
    while (!clroof_cancel_requested(cancel)) {
        struct pollfd wait = { .fd = descriptor, .events = POLLIN };
        double left = deadline - clock_now();
        int ready = poll(&wait, 1, (int)ceil(fmax(0, fmin(left, longest_s)) * 1000));
        if (ready > 0)
            return true;
        if (ready == 0 ? left <= 0 : errno != EINTR)
            break;
    }
    return false;
}
