#include "result/unit.h"

#include "base/text.h"
#include "result/table.h"

ENUM_SCHEMA(limiter, [LIMITER_UNKNOWN] = "unknown", [LIMITER_COMPUTE] = "compute",
            [LIMITER_LOCAL] = "local", [LIMITER_L1] = "l1", [LIMITER_L2] = "l2",
            [LIMITER_DRAM] = "dram", [LIMITER_LATENCY] = "latency", [LIMITER_LAUNCH] = "launch");

static const struct member unit_line_members[] = {
    RECORD_MEMBER(struct unit_line, place, place, FLAT),
    MEMBER(struct unit_line, share),
};
RECORD_SCHEMA(unit_line);

static const struct member unit_members[] = {
    ENUM_MEMBER(struct unit, name, limiter),
    MEMBER(struct unit, part),
    MEMBER(struct unit, least_s),
    MEMBER(struct unit, share),
    LIST_MEMBER(struct unit, lines, unit_line),
};
RECORD_SCHEMA(unit);

bool unit_is_l3(const struct unit *unit)
{
    return unit && unit->name == LIMITER_L2 && text_equal(unit->part, "L3");
}
