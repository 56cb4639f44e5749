/* The kernel's outline, for the parent. */
#ifndef REWRITE_WORKER_IR_DESCRIBE_H
#define REWRITE_WORKER_IR_DESCRIBE_H

#include "rewrite/worker/ir/kernel.h"

/* What outline_read() reads. */
void describe_outline(const struct kernel *kernel, json_t *outline);

#endif
