/* PoCL optimises a kernel whatever the options say, together with every function that asks about
 * its work-item, and that takes long where there are thousands of accesses. So the body of a
 * variant that is to be built quickly becomes a function of its own, and the kernel hands it the
 * ids. That needs work-items that share nothing. */
#pragma once

#include "rewrite/worker/emit/emit.h"

/* From the kernel's header: the whole kernel, and then the header of that function. */
const char *header_apart(struct kernel *kernel, const char *header);
