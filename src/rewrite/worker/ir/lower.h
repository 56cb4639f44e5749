/* From clang's raw output to one clean function. Inlining makes helpers and structs disappear.
 * There are two lowerings: the usual scalar passes make the counts those of optimised code, while
 * the plain one leaves the optimising to the device's compiler. Nothing is vectorised. */
#pragma once

#include "rewrite/worker/ir/kernel.h"

/* Inlines and cleans, as `kernel->plain` says. */
void lower(struct kernel *kernel);
void inline_everything(struct kernel *kernel);
