/* Sets what clroof said of a kernel beside what is known of it. It uses no device. */
#pragma once

#include "command/selftest/witness.h"
#include "result/kernel.h"
#include "result/selftest.h"

struct hearing {
    const struct known *known;
    double size;
    const struct roof *roof; /* or NULL */
    struct witness witness;
    const struct kernel_result *kernel; /* the analysis; NULL if there is none, and then: */
    const char *obstacle;               /* why */
    bool excused;                       /* it is the host's fault, and not the device's */
    bool rewrites;                      /* this clroof has LLVM */
    bool busy;                          /* other programs were using the device */
};

/* The same checks in the same order for one kernel, whatever happened to it. */
self_check_list judge_hearing(const struct hearing *hearing, struct arena *arena);

/* Whether a check rests on times, so that another try may end otherwise. */
bool is_timed(const struct self_check *check);

/* What two tries of a check come to. It fails only if both did. */
struct self_check judge_twice(struct self_check first, struct self_check second);
