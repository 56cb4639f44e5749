/* What happened in a recording, on the host's clock. */
#pragma once

#include "recording/recording.h"

/* Times are seconds since the program started. */
struct event {
    enum event_kind kind;
    unsigned flags; /* of enum command_flag */
    size_t track, process;
    double entered, left; /* the host's call */
    double start, end;    /* the work; NAN if unknown */
    double preparing_s;   /* of a launch, what its event held before `start` */
    uint64_t bytes;
    struct launch_shape *shape; /* of a launch, or of the launch that a build was put off until */
    uint64_t program;           /* of a build, or 0 */
    struct allocation *allocation; /* of a transfer, or NULL */
};

typedef void event_visitor(void *context, const struct event *event);

/* Visits each process's events in the order in which their calls returned. A record gives one
 * event at most, besides a build that was put off until it. */
bool events_walk(const struct recording *recording, event_visitor *visit, void *context,
                 clroof_error *error);

/* Its kernel's name, or else its kind's. */
const char *event_name(const struct event *event);
