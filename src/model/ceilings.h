/* What a roof (docs/roof.md) allows. Each function gives NAN where the roof is NULL or
 * does not say. */
#pragma once

#include "result/roof.h"
#include "rewrite/outline.h"

/* The least time in which the device could do these operations. Units work side by side and
 * compilers fuse and fold, so this is the time of the busiest unit on the kindest reading.
 * Integers count only where there is no floating-point work. They may be index arithmetic, which
 * compilers fold away, so that bound alone can be beaten. */
double ceilings_arithmetic_seconds(const struct roof *roof,
                                   const double operations[OPERATION_COUNT]);

/* The time to copy these bytes to the device and back, by the quicker of pageable and pinned
 * memory. */
double ceilings_transfer_seconds(const struct roof *roof, double to_device_bytes,
                                 double from_device_bytes);
