/* The kernel's outline. */
#pragma once

#include "rewrite/worker/ir/kernel.h"

/* It lasts as long as the kernel. */
struct outline describe_outline(struct kernel *kernel);
