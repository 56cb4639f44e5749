/* The time that each part of a device needs for a kernel (docs/units.md). */
#pragma once

#include "result/place.h"

/* The last two are no units, but may be what limits a kernel. */
enum limiter {
    LIMITER_UNKNOWN,
    LIMITER_COMPUTE,
    LIMITER_LOCAL,
    LIMITER_L1,
    LIMITER_L2, /* on a CPU, any cache past the first */
    LIMITER_DRAM,
    LIMITER_LATENCY,
    LIMITER_LAUNCH,
};

/* A source line's part of a unit's work. */
struct unit_line {
    struct place place;
    double share;
};

struct unit {
    enum limiter name;
    const char *part;             /* what in it is busiest, such as "issue" or "stores"; or NULL */
    double least_s;               /* at its ceiling */
    double share;                 /* of the kernel's time, measured or predicted */
    LIST(struct unit_line) lines; /* the few that ask most of it, largest first */
};
typedef LIST(struct unit) unit_list;

/* `l2` stands for every cache behind L1, and is called after the one that is busiest. */
bool unit_is_l3(const struct unit *unit);

extern const struct schema limiter_schema, unit_line_schema, unit_schema;
