/* The user's lines in a translated kernel. SYCL's accessors, ids and atomics are inlined from its
 * headers, so an instruction's own line is seldom the one that the user wrote. */
#pragma once

#include "rewrite/worker/ir/kernel.h"

/* Replaces the inlined kernel's debug information by those lines alone, and adds the paths of their
 * files to `files`. `path` is the module's. */
void keep_user_lines(struct kernel *kernel, const char *path, json_t *files);
