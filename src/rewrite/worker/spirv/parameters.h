/* The parameters of a translated kernel. SPIR-V need have neither names nor debug information, and
 * DPC++ drops unused parameters from the code but not from that information. */
#pragma once

#include "rewrite/worker/ir/kernel.h"

/* Corrects the names and layouts that describe_kernels() gave. */
void describe_translated(struct kernel *kernel, json_t *signature);

/* After indexing: pointers to what has no known type get the one that the kernel accesses. */
void type_by_accesses(const struct kernel *kernel, json_t *signature);

/* Whether none of the parameters has this name. */
bool name_is_free(const json_t *params, const char *name);
