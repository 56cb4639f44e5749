/* Kernels' signatures. IR pointers carry no type, so layouts come from the debug information. */
#pragma once

#include "rewrite/worker/ir/kernel.h"

/* The module's kernels, as signature_read() takes them. */
json_t *describe_kernels(LLVMModuleRef module);

/* Gives the parameter the "layout" of a debug type, or of what that points to, if it has one. */
void describe_debug_type(LLVMValueRef type, bool pointer, json_t *param);
bool is_debug_pointer(LLVMValueRef type);
LLVMValueRef debug_member_type(LLVMValueRef record, const char *name); /* or NULL */
