/* Numbering a kernel's values. */
#pragma once

#include "rewrite/worker/ir/kernel.h"

void index_nodes(struct kernel *kernel);
struct place place_of(struct kernel *kernel, LLVMValueRef value); /* by its debug information */
const json_t *param_of(const struct kernel *kernel, int index);   /* in the signature */
