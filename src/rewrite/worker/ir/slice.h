/* What steers a kernel. A variant must take the same branches and touch the same addresses, so
 * whatever feeds those keeps its true value. That holds through memory: if a load from an object
 * is needed, so is every store to that object. */
#pragma once

#include "rewrite/worker/ir/kernel.h"

/* A set of spaces is made of 1 << enum space, and of this for private accesses that are no traffic.
 */
enum { REGISTERS = 1U << (SPACE_IMAGE + 1) };

bool is_among(const struct ir_site *site, unsigned spaces);

/* A flag for each node that must keep its true value or effect, so that every branch, and the
 * address of every access in the set `spaces`, stays as it is. */
bool *slice(struct kernel *kernel, unsigned spaces);

void mark_steering(struct kernel *kernel);

/* Sorts the private accesses. Those to an array that the `optimised` lowering leaves in memory are
 * traffic; with NULL none is. */
void mark_registers(struct kernel *kernel, const struct kernel *optimised);
