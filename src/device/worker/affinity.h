/* Where PoCL's threads run. Left to the scheduler they often share one core during a short launch,
 * which doubles its time, so they are pinned. But they also compile, at a kernel's first launch,
 * and pinned threads of two processes would then queue for one core while others stand idle. */
#pragma once

#include <glib.h>

/* Call it before the driver is loaded. */
void pin_pocl(void);

/* Gives every pinned thread the calling thread's cores, until the result goes to threads_repin().
 */
GArray *threads_unpin(void);
void threads_repin(GArray *pins);
