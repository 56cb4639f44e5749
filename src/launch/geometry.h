/* The shapes of launches, images and samplers, as plain values. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Only the first `dimensions` entries count. */
struct range {
    unsigned dimensions;
    uint64_t global[3];
    uint64_t local[3]; /* all 0 leaves the choice to the driver */
    uint64_t offset[3];
};

static inline uint64_t range_product(const struct range *range, const uint64_t sizes[3])
{
    uint64_t product = 1;
    for (unsigned i = 0; i < range->dimensions; i++)
        product *= sizes[i];
    return product;
}

/* Names are those of OpenCL without "CL_", in lower case: "rgba", "unorm_int8". */
struct image_shape {
    const char *type; /* the parameter's: "image2d_t" */
    const char *order, *channel;
    uint64_t width, height, depth; /* 1 where unused; the last in use counts an array's layers */
};

struct sampler_shape {
    bool normalized, linear;
    const char *addressing; /* "none", "clamp", "clamp_to_edge", "repeat", "mirrored_repeat" */
};
