/* Following commands to their end. Each is logged as it is enqueued, and its times are added when
 * a later call finds it finished. Event callbacks would do the same at the price of waking a
 * driver thread for every launch. */
#pragma once

#include "capture/layer.h"

/* A command whose times are still to be fetched. */
struct pending {
    struct pending *later;
    cl_event event;
    struct command_record *record;
    struct kernel *kernel;
    struct shape_record *shape;
    struct snapshot *snapshot; /* that it fills, or that was taken before it */
    void *mapping;             /* that it fills */
};

/* One call that enqueues; the hook passes `event` to the driver. */
struct command {
    struct queue *queue;
    cl_event *event, own;
    struct command_record facts;
    struct pending pending;
};

void command_begin(struct command *command, cl_command_queue queue, enum command_kind kind,
                   cl_event *event);

/* Locked. Gives up the event of a launch whose time can be told without it. */
void command_economise(struct command *command, uint64_t number);

/* Returns `code`. */
cl_int command_end(struct command *command, cl_int code);

/* Fetches the times of commands that have ended, on every queue. */
void harvest_all(void);
