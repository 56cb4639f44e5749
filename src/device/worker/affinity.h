/* Where PoCL's threads run. Left to the scheduler they often share one core during a short launch,
 * which doubles its time, so they are pinned. But they also compile, at a kernel's first launch,
 * and pinned threads of two processes would then queue for one core while others stand idle. */
#pragma once

#include "device/worker/worker.h"

/* Call it before the driver is loaded. */
void pin_pocl(void);

/* serve_launch(), with the threads free to move meanwhile. */
worker_handler serve_launch_unpinned;
