/* The life of a struct kernel. */
#pragma once

#include "rewrite/worker/ir/kernel.h"

/* The function that the signature names. It takes over the module. */
struct kernel kernel_in(LLVMModuleRef module, const json_t *signature, bool plain);

/* Numbers its blocks, values, objects and sites, anew after each change to the IR. */
void index_kernel(struct kernel *kernel);

/* Accepts a zeroed kernel. */
void kernel_discard(struct kernel *kernel);
