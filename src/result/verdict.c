#include "result/verdict.h"

ENUM_SCHEMA(bound, [BOUND_UNKNOWN] = "unknown", [BOUND_MEMORY] = "memory",
            [BOUND_LOCAL_MEMORY] = "local-memory", [BOUND_COMPUTE] = "compute",
            [BOUND_BALANCED] = "balanced", [BOUND_LATENCY] = "latency", [BOUND_LAUNCH] = "launch");

static const struct member verdict_members[] = {
    ENUM_MEMBER(struct verdict, bound, bound),
    ENUM_MEMBER(struct verdict, level, memory_level, OMITTED_WITH(struct verdict, reason)),
    MEMBER(struct verdict, reason, OMITTED),
    MEMBER(struct verdict, gain, OMITTED_WITH(struct verdict, reason)),
};
RECORD_SCHEMA(verdict);
