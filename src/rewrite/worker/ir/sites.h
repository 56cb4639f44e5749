/* The instructions that touch memory. */
#pragma once

#include "rewrite/worker/ir/kernel.h"

void index_sites(struct kernel *kernel);
