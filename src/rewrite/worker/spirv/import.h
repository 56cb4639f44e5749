/* One kernel of a SPIR-V module, made into a module such as clang gives for OpenCL C. */
#pragma once

#include "rewrite/worker/ir/kernel.h"

/* Answers a "compile" request that has "spirv", with the "kernel" that is wanted and its
 * "pointers". The reply gets its signature as the only one of "kernels", the "options" for its
 * variants, and the "files" that its lines are in. */
LLVMModuleRef import_spirv(LLVMContextRef context, const json_t *request, json_t *reply,
                           clroof_error *error);
