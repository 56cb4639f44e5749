/* The buffers, images and arrays of a kernel, and which of them each pointer can reach. */
#pragma once

#include "rewrite/worker/ir/kernel.h"

/* Finds the objects, and which of them each pointer can reach. */
void index_objects(struct kernel *kernel);
enum space space_of(LLVMValueRef pointer);
bool reaches(const struct kernel *kernel, LLVMValueRef pointer, int object);
int sole_object(const struct kernel *kernel, LLVMValueRef pointer); /* or -1 */
bool derives_pointer(const struct node *node); /* from its first operand, within one object */
