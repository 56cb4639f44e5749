/* The kernels of a self-test, and what is known of them on any device. */
#pragma once

#include "device/device.h"
#include "launch/launch.h"
#include "result/roof.h"
#include "result/unit.h"

struct known {
    const char *name; /* its launch is cl/selftest/NAME.json, with paths from cl/ and the size N */
    const char *output, *contents; /* a buffer, and an expression for its right elements */
    struct known_work {
        double fp32, load_bytes, store_bytes, local_load_bytes, local_store_bytes, barriers;
    } each;        /* for each of N */
    double size;   /* N, unless that follows the device's speed */
    double effort; /* for choosing N: about how many operations its integer work is worth */

    enum limiter limiter;
    bool fills_roof; /* it should come near the ceiling of its limiter */
    bool lesson;     /* of the rule that it is named for; the source has the mended kernel too */
    bool gpu_only;   /* its fault is none on a CPU */
};

/* Up to one without a name. */
extern const struct known known_kernels[];

/* Its N on a device. `roof` may be NULL. */
double known_size(const struct known *known, const struct device *device, const struct roof *roof);

clroof_launch *known_launch(const struct known *known, double size, const struct device *device,
                            clroof_error *error);
