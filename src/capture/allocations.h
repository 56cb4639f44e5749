/* Which buffers, images, samplers and SVM allocations are alive. */
#pragma once

#include "capture/layer.h"

struct memory {
    unsigned references;
    cl_mem root; /* itself, or the buffer that it is a part or a view of */
    cl_mem_flags flags;
    size_t offset, bytes, pixel_bytes, mapped_bytes;
    struct upload {
        uint64_t offset, bytes, glance, hash;
    } upload;
    bool exposed; /* a kernel may have written to it since that upload */
};

struct svm {
    struct svm *older;
    char *start;
    size_t bytes;
};

/* Locked. Each is NULL if the object is not known to be alive. */
struct memory *memory_of(const void *handle);
struct memory *root_of(const struct memory *memory);

/* Locked. The allocation that holds `pointer`, or NULL. */
const struct svm *svm_holding(const void *pointer);
