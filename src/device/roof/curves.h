/* Reading a device's structure from measured curves, whose sizes ascend. Pure. */
#pragma once

#include "result/roof.h"

enum { MAX_POINTS = 64, MAX_LEVELS = 5 };

/* The caches in a curve of read bandwidth against working set, sampled twice to the octave:
 * each plateau above `dram`, with the size at which it ends and its best rate. Smallest first. */
size_t curve_levels(const struct bandwidth_point *curve, size_t count, double dram, bool gpu,
                    struct bandwidth_point levels[MAX_LEVELS]);

/* In a curve whose sizes double, where the rate falls for a while: the size at which
 * that fall starts, and at which it ends. NAN if there is no fall; the end also if
 * the fall goes on, or is a single step, which may be noise. */
double curve_fall_start(const struct bandwidth_point *curve, size_t count);
double curve_fall_end(const struct bandwidth_point *curve, size_t count);
