/* Dividing the run among kernels, transfers, builds, launches and the host. Queues, threads and
 * processes overlap, so durations cannot simply be added: one pass over the sorted intervals gives
 * each moment to the first activity that covers it. */
#pragma once

#include "command/profile/tally.h"

/* Fills the application's `wall_s`, `capture_s`, `startup_s`, `shutdown_s`, `time` and `idle`. */
bool parts_divide(const struct recording *recording, const struct tally *tally,
                  struct application *application, clroof_error *error);
