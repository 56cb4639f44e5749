/* Command queues: profiling is turned on, and hidden from an application that did not ask. */
#pragma once

#include "capture/layer.h"

/* Never freed: a released one serves the next queue on its device. */
struct queue {
    struct queue *older;
    cl_device_id device;
    cl_context context;
    uint16_t id;
    unsigned references;
    uint64_t ended;   /* commands */
    uint64_t drained; /* what was enqueued before this moment is known to be over */
    bool out_of_order, harvesting;
    bool secretly_profiled;
    bool on_cpu;
    cl_queue_properties asked[16]; /* the application's own list */
    size_t asked_count;
    struct pending *first, *last;
};

/* NULL if it cannot be followed. */
struct queue *queue_of(cl_command_queue handle);
