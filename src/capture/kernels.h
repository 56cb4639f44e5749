/* Kernel objects, their arguments and their launches. */
#pragma once

#include "capture/layer.h"

enum { KEPT_SETTINGS = 8 };

/* All kernel objects of one name in one program. Never freed. */
struct kernel {
    uint32_t id, shape_count;
    bool wanted;
    bool from_il; /* so its launch files can have pointers anywhere */
    uint64_t launches, ended, total_ns, last_ns;
    /* As of its last snapshot. */
    uint64_t most_items, most_bytes, cost_ns, copied_ns;
    double weight_then;
    uint64_t settings[KEPT_SETTINGS]; /* hashes of its first sets of sizes and scalars; then 0 */
    bool refused;                     /* for want of room */
    unsigned snapshots;               /* now on disk */
    _Atomic bool constant[];          /* for each argument, whether it is known to be only read */
};

struct arg {
    enum arg_kind kind;
    size_t size;
    void *object; /* a cl_mem, a cl_sampler or a pointer */
    bool pointer;
    void *value;
    uint32_t holder, at; /* as in struct arg_record */
};

/* One cl_kernel. */
struct instance {
    unsigned references;
    struct kernel *kernel;
    bool indirect;
    cl_uint arg_count;
    struct arg args[];
};

/* A launch on its way to the driver. */
struct launch {
    cl_command_queue handle;
    struct queue *queue;
    const struct instance *instance;
    struct shape_record shape;
    const size_t *offset;
    struct arg *inner; /* the pointers within its arguments' values */
    cl_uint inner_count;
    uint64_t number, bytes;
    cl_uint wait_count;
    const cl_event *waits;
    cl_event copied; /* the last copy, for the caller to release */
};

/* The kernel's arguments, and then the inner pointers. */
static inline const struct arg *launch_arg(const struct launch *launch, cl_uint index)
{
    cl_uint own = launch->instance->arg_count;
    return index < own ? &launch->instance->args[index] : &launch->inner[index - own];
}
