/* Kernels' signatures. IR pointers carry no type, so layouts come from the debug information. */
#ifndef REWRITE_WORKER_IR_PARAMS_H
#define REWRITE_WORKER_IR_PARAMS_H

#include "rewrite/worker/ir/kernel.h"

/* The module's kernels, as signature_read() takes them. */
json_t *describe_kernels(LLVMModuleRef module);

#endif
