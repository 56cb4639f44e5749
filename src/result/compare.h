/* What `clroof compare` adds to a result and to each kernel (docs/compare.md). */
#pragma once

#include "result/device.h"

enum change {
    CHANGE_CANNOT_TELL,
    CHANGE_SAME,
    CHANGE_FASTER,
    CHANGE_SLOWER,
    CHANGE_ADDED,
    CHANGE_REMOVED,
    CHANGE_BROKEN,
    CHANGE_FIXED,
};

enum basis { BASIS_UNKNOWN, BASIS_TIME, BASIS_COUNTS, BASIS_STATUS };

/* A figure of "work" or "access" that differs. */
struct changed_count {
    const char *name;
    double before, after;
};

struct kernel_change {
    enum change change;
    bool regression;
    enum basis basis;
    const char *reason;
    double ratio, ratio_low, ratio_high; /* new time over old, and its likely range */
    double old_s, new_s;                 /* undisturbed */
    const char *old_bound, *new_bound;   /* NULL where a result lacks the kernel */
    LIST(struct changed_count) counts;
};

struct compare_summary {
    double threshold;
    int regressions;
    const struct device_facts *old_device; /* or NULL */
};

extern const struct schema change_schema, basis_schema, changed_count_schema, kernel_change_schema,
    compare_summary_schema;
