#include "result/compare.h"

#include "result/table.h"

ENUM_SCHEMA(change, [CHANGE_CANNOT_TELL] = "cannot-tell", [CHANGE_SAME] = "same",
            [CHANGE_FASTER] = "faster", [CHANGE_SLOWER] = "slower", [CHANGE_ADDED] = "added",
            [CHANGE_REMOVED] = "removed", [CHANGE_BROKEN] = "broken", [CHANGE_FIXED] = "fixed");
ENUM_SCHEMA(basis, [BASIS_TIME] = "time", [BASIS_COUNTS] = "counts", [BASIS_STATUS] = "status");

static const struct member changed_count_members[] = {
    MEMBER(struct changed_count, name),
    MEMBER(struct changed_count, before, WHOLE, .key = "old"),
    MEMBER(struct changed_count, after, WHOLE, .key = "new"),
};
RECORD_SCHEMA(changed_count);

static const struct member kernel_change_members[] = {
    ENUM_MEMBER(struct kernel_change, change, change),
    MEMBER(struct kernel_change, regression),
    ENUM_MEMBER(struct kernel_change, basis, basis),
    MEMBER(struct kernel_change, reason),
    MEMBER(struct kernel_change, ratio),
    MEMBER(struct kernel_change, ratio_low),
    MEMBER(struct kernel_change, ratio_high),
    MEMBER(struct kernel_change, old_s),
    MEMBER(struct kernel_change, new_s),
    MEMBER(struct kernel_change, old_bound),
    MEMBER(struct kernel_change, new_bound),
    LIST_MEMBER(struct kernel_change, counts, changed_count),
};
RECORD_SCHEMA(kernel_change);

static const struct member compare_summary_members[] = {
    MEMBER(struct compare_summary, threshold),
    MEMBER(struct compare_summary, regressions),
    RECORD_MEMBER(struct compare_summary, old_device, device_facts),
};
RECORD_SCHEMA(compare_summary);
