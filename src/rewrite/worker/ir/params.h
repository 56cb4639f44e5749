/* Kernels' signatures. IR pointers carry no type, so layouts come from the debug information. */
#pragma once

#include "rewrite/worker/ir/kernel.h"

/* The module's kernels, as signature_read() takes them. */
json_t *describe_kernels(LLVMModuleRef module);
