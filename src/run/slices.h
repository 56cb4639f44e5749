/* Launching a variant a few work-groups at a time. One that notes accesses is many times slower
 * than its kernel, and Linux resets some GPUs after half a second. So on a GPU the slices start
 * small, and grow for as long as they end quickly. They are boxes, in the order of the groups'
 * linear ids. cl/variants/slices.cl gives each work-item the ids and sizes of the whole range. */
#pragma once

#include "run/run.h"

/* The last argument of a variant with the setting "sliced". All zeros stand for the whole range. */
struct slice {
    uint64_t before[3];  /* its first group */
    uint64_t shape_only; /* the count variant is only to report its local size */
    uint64_t lacking[4]; /* groups of the whole range, less its own */
};

struct sliced_launch {
    handle program;
    struct range range;           /* it goes whole unless its local size is given and divides it */
    const struct call_arg *extra; /* between the kernel's arguments and the slice */
    size_t extra_count;
    double patience; /* for all of it, as device_launch() takes it */
    /* If set, a CPU gets slices too, and the launch fails with CLROOF_TIMEOUT, but leaves the
     * device alive, once the rest looks like taking longer than this. */
    double worth_s;
};

bool slices_launch(const struct run *run, const struct sliced_launch *launch, clroof_error *error);

/* One slice, whatever its size. The caller owns the call. */
handle slice_bind(const struct run *run, const struct sliced_launch *launch, struct slice slice,
                  clroof_error *error);
bool slice_launch(const struct run *run, const struct sliced_launch *launch, struct slice slice,
                  clroof_error *error);

/* Sets the groups along the range's dimensions. False if it cannot be sliced. */
bool slices_count(const struct range *range, uint64_t groups[3]);

/* The size of the next slice, in any unit, after one of `size` took `seconds`. */
double slice_paced(double size, double seconds);

/* The box of at most `wanted` groups that starts at the linear id `first` among `groups`. Returns
 * how many it holds. */
uint64_t slice_box(struct slice *slice, const uint64_t groups[3], uint64_t first, uint64_t wanted);
