/* Intel's block reads and writes, in which a sub-group moves rows of neighbouring elements. */
#pragma once

#include "rewrite/worker/ir/kernel.h"

bool is_block_access(const char *callee);

/* Spells out those on buffers as each work-item's own loads and stores, so that they can be
 * checked, counted and traced. Element k of an item is k times the sub-group's size past its
 * first. */
void spell_out_blocks(struct kernel *kernel);
