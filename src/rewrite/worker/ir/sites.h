/* The instructions that touch memory. */
#ifndef REWRITE_WORKER_IR_SITES_H
#define REWRITE_WORKER_IR_SITES_H

#include "rewrite/worker/ir/kernel.h"

void index_sites(struct kernel *kernel);

#endif
