/* The what-if variant: the whole kernel, with accesses to one object moved so that they lose their
 * fault. The request is a finding's remedy (model/findings.h), with the object's "bytes" and
 * "touched_bytes", the launch's "items", and the model's "all_banks_bytes". Every moved access
 * stays inside the object. With "turns", each group does the work of that many along the dimension
 * "along", and the launch is that much smaller. */
#ifndef REWRITE_WORKER_VARIANTS_WHAT_IF_H
#define REWRITE_WORKER_VARIANTS_WHAT_IF_H

#include "rewrite/worker/emit/emit.h"

variant_writer write_what_if;

#endif
