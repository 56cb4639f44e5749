/* The outputs that a problem's configurations must match. Every shard and every resumed run finds
 * the same ones, because it looks through the space from the start, as far as the
 * sweep's limits allow. */
#pragma once

#include "command/sweep/sweep.h"

struct reference {
    uint64_t problem;
    struct outputs *outputs;
};

/* Starts as { 0 }. */
struct references {
    LIST(struct reference) kept;
    kernel_list failures; /* rows met while looking, which the search has yet to ask for */
};

/* The right outputs for a configuration. They stay until references_trim(). Leaves `*outputs` NULL
 * when nothing is checked, or when the configuration is known to fail. */
bool reference_for(struct references *references, struct sweep *sweep, uint64_t index,
                   const struct outputs **outputs, clroof_error *error);

/* The row of a configuration that failed while a reference was sought, or NULL. */
struct kernel_result *references_failure(const struct references *references, uint64_t index);

void references_trim(struct references *references, size_t most);
