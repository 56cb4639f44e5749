/* The kernel's outline. */
#ifndef REWRITE_WORKER_IR_DESCRIBE_H
#define REWRITE_WORKER_IR_DESCRIBE_H

#include "rewrite/worker/ir/kernel.h"

/* It lasts as long as the kernel. */
struct outline describe_outline(struct kernel *kernel);

#endif
