/* Which buffers, images, samplers and SVM or USM allocations are alive. */
#pragma once

#include "capture/layer.h"

enum { KEPT_USERS = 16 };

struct memory {
    unsigned references;
    uint32_t id; /* in the log; a part or a view has that of the whole */
    enum store store;
    uint32_t users[KEPT_USERS]; /* some of the kernels whose use of it is in the log */
    char *start;                /* of SVM or USM, which has no root */
    cl_mem root;                /* itself, or the buffer that it is a part or a view of */
    cl_mem_flags flags;
    size_t offset, bytes, pixel_bytes, mapped_bytes;
    struct upload {
        uint64_t offset, bytes, glance, hash;
    } upload;
    bool exposed; /* a kernel may have written to it since that upload */
};

/* Locked. Each is NULL if the object is not known to be alive. */
struct memory *memory_of(const void *handle);
struct memory *root_of(struct memory *memory);

/* Locked. Gives a new allocation its id. */
void log_memory(struct memory *memory);

/* Locked. The SVM or USM allocation that holds `pointer`, or NULL. */
struct memory *memory_holding(const void *pointer);

/* Locked. Likewise, but also one that ends just there, as the end of a C++ range does. */
struct memory *memory_near(const void *pointer);

/* Locked. What stands for memory that no OpenCL call allocated; NULL if recording has stopped. */
struct memory *system_memory(void);
