/* Feeding a kernel from the host and fetching its output, by each means that OpenCL offers. */
#pragma once

#include "device/device.h"

enum transfer_method {
    TRANSFER_NONE,     /* the data stays on the device */
    TRANSFER_PAGEABLE, /* writes and reads, from malloc() */
    TRANSFER_PINNED,   /* writes and reads, from a mapped CL_MEM_ALLOC_HOST_PTR buffer */
    TRANSFER_MAP,      /* the kernel's own buffer, mapped and unmapped */
    TRANSFER_HOST_PTR, /* the same over the host's memory, with CL_MEM_USE_HOST_PTR */
    TRANSFER_SVM_COARSE,
    TRANSFER_SVM_FINE,
    TRANSFER_USM, /* Intel's shared allocations */
    TRANSFER_METHOD_COUNT
};

/* A round trip through `kernel(global const T *in, global U *out)`. The host's data is first taken
 * from the buffer `input`, and what reached the host is at last put in the buffer `output`, for
 * the caller to check. Neither step is timed. */
struct transfer {
    enum transfer_method to_device, from_device;
    handle program;
    const char *kernel;
    uint64_t items, group; /* one dimension; a group of 0 leaves the choice to the driver */
    handle input, output;
    uint64_t input_bytes, output_bytes;
    unsigned repeats; /* after one that warms up */
};

/* By the host's clock, each the least of the repeats. Memory that is shared, not copied, may move
 * while the kernel runs, so compare methods by `total_s`. */
struct transfer_times {
    double to_device_s, kernel_s, from_device_s, total_s;
    double queued_s; /* from the kernel's event; NAN if the driver gave none */
};

/* Why the device cannot use `method`, or NULL if it can. */
const char *transfer_obstacle(const struct device *device, enum transfer_method method);

bool transfer_time(struct device *device, const struct transfer *transfer,
                   struct transfer_times *times, clroof_error *error);
