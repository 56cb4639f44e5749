/* OpenCL's built-in functions as they appear in IR: under Itanium-mangled names, which alone say
 * whether an integer is signed and what a pointer points to. */
#pragma once

#include "rewrite/worker/ir/kernel.h"

struct mangled_type {
    const char *scalar; /* "int", or a name such as "memory_order"; NULL if it was not understood */
    unsigned lanes;
    bool pointer, constant, is_volatile, atomic;
};

/* The plain name of what a call calls; "" for an indirect call or inline assembly. An intrinsic
 * loses its type suffixes. */
const char *callee_of(struct kernel *kernel, LLVMValueRef call);

struct mangled_type param_type_of(struct kernel *kernel, LLVMValueRef call, int index);

bool is_barrier(const char *callee);
bool is_fence(const char *callee);
bool is_atomic(const char *callee);

/* Math functions that return a second result through their last argument. */
bool has_out_pointer(const char *callee);

/* to_global() and its kin. */
bool is_pointer_cast(const char *callee);
