/* What steers a kernel. A variant must take the same branches and touch the same addresses, so
 * whatever feeds those keeps its true value. That holds through memory: if a load from an object
 * is needed, so is every store to that object. */
#ifndef REWRITE_WORKER_IR_SLICE_H
#define REWRITE_WORKER_IR_SLICE_H

#include "rewrite/worker/ir/kernel.h"

/* A flag for each node that must keep its true value or effect, so that every branch,
 * and the address of every access in the set `spaces` (of 1 << enum space), stays as it is. */
bool *slice(struct kernel *kernel, unsigned spaces);
void mark_steering(struct kernel *kernel);
void mark_data(struct kernel *kernel);

#endif
