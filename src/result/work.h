/* The operations and bytes of a launch or of one source line (docs/results.md). */
#pragma once

#include "result/schema.h"

struct work {
    double fp16, fp32, fp64, integer, special;
    double global_load_bytes, global_store_bytes, local_load_bytes, local_store_bytes;
    double constant_load_bytes, image_load_bytes, image_store_bytes;
    double private_load_bytes, private_store_bytes; /* of arrays that cannot live in registers */
    double atomics, barriers;
    double footprint_bytes; /* not for a line */
    const struct leftovers *leftovers;
};

extern const struct schema work_schema;
