/* The work that each instruction stands for. */
#pragma once

#include "rewrite/worker/ir/kernel.h"

/* Adds a node's work to `operations`, and returns how much that was. */
uint64_t count_operations(const struct node *node, uint64_t operations[OPERATION_COUNT]);

/* A dot product of small integers: many operations, but one instruction where it is offered. */
bool is_packed_dot(const struct node *node);

/* Whether it is an integer division or remainder by what is not a constant. */
bool divides_by_variable(LLVMValueRef value);
