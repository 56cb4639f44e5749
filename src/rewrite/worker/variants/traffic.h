/* The memory, global and empty variants. The first two make the same accesses at the same
 * addresses with the arithmetic gone: every load goes into a sum, and every store writes one. */
#pragma once

#include "rewrite/worker/emit/emit.h"

variant_writer write_memory, write_global, write_empty;
