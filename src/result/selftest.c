#include "result/selftest.h"

#include "result/table.h"

ENUM_SCHEMA(
    aspect, [ASPECT_OUTPUT] = "output", [ASPECT_CLOCK] = "clock", [ASPECT_CEILINGS] = "ceilings",
    [ASPECT_CONTROL_OUTPUT] = "control-output", [ASPECT_CONTROL_TIME] = "control-time",
    [ASPECT_COUNTS] = "counts", [ASPECT_VERDICTS] = "verdicts", [ASPECT_GAINS] = "gains");
ENUM_SCHEMA(ruling, [RULING_PASSED] = "passed", [RULING_UNDECIDED] = "undecided",
            [RULING_FAILED] = "failed");

static const struct member self_check_members[] = {
    ENUM_MEMBER(struct self_check, aspect, aspect),
    MEMBER(struct self_check, kernel),
    ENUM_MEMBER(struct self_check, outcome, ruling),
    MEMBER(struct self_check, ratio),
    MEMBER(struct self_check, found),
    MEMBER(struct self_check, reason, OMITTED),
};
RECORD_SCHEMA(self_check);

static const struct member selftest_summary_members[] = {
    ENUM_MEMBER(struct selftest_summary, outcome, ruling),
    MEMBER(struct selftest_summary, seconds),
    LIST_MEMBER(struct selftest_summary, checks, self_check),
};
RECORD_SCHEMA(selftest_summary);

enum ruling aspect_ruling(const self_check_list *checks, enum aspect aspect)
{
    size_t count = 0, passed = 0;
    LIST_EACH (check, checks) {
        if (check->aspect == aspect && check->outcome == RULING_FAILED)
            return RULING_FAILED;
        count += check->aspect == aspect;
        passed += check->aspect == aspect && check->outcome == RULING_PASSED;
    }
    return count == 0 ? RULING_NONE : 2 * passed > count ? RULING_PASSED : RULING_UNDECIDED;
}

enum ruling selftest_ruling(const self_check_list *checks)
{
    enum ruling worst = RULING_NONE;
    for (int aspect = 0; aspect < ASPECT_END; aspect++)
        worst = MAX(worst, aspect_ruling(checks, aspect));
    return worst;
}
