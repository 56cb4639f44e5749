/* SPIR-V to LLVM IR, by running Khronos's llvm-spirv. */
#pragma once

#include "rewrite/worker/ir/kernel.h"

/* Translates the request's "spirv", which messages call by its "path". Built-ins get the names of
 * OpenCL C 2.0. */
LLVMModuleRef translate(LLVMContextRef context, const json_t *request, clroof_error *error);
