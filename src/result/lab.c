#include "result/lab.h"

#include "result/table.h"

ENUM_SCHEMA(lab_step_kind, [LAB_STEP_KERNEL] = "kernel", [LAB_STEP_LIBRARY] = "library",
            [LAB_STEP_HOST] = "host");
ENUM_SCHEMA(
    lab_unit, [LAB_UNIT_FLOPS] = "FLOP/s", [LAB_UNIT_BYTES] = "B/s", [LAB_UNIT_KEYS] = "key/s");
ENUM_SCHEMA(lab_ceiling, [LAB_CEILING_FP32] = "fp32", [LAB_CEILING_FP64] = "fp64",
            [LAB_CEILING_INT32] = "int32", [LAB_CEILING_DRAM] = "dram",
            [LAB_CEILING_CACHE] = "cache", [LAB_CEILING_PRODUCT] = "product");

static const struct member lab_part_members[] = {
    MEMBER(struct lab_part, name),
    MEMBER(struct lab_part, median_s),
};
RECORD_SCHEMA(lab_part);

static const struct member lab_step_members[] = {
    MEMBER(struct lab_step, series),
    ENUM_MEMBER(struct lab_step, kind, lab_step_kind),
    MEMBER(struct lab_step, launch_file),
    MEMBER(struct lab_step, size, WHOLE),
    MEMBER(struct lab_step, change),
    MEMBER(struct lab_step, operations),
    MEMBER(struct lab_step, bytes),
    ENUM_MEMBER(struct lab_step, unit, lab_unit),
    ENUM_MEMBER(struct lab_step, ceiling, lab_ceiling),
    MEMBER(struct lab_step, error),
    MEMBER(struct lab_step, tolerance),
    LIST_MEMBER(struct lab_step, parts, lab_part),
    MEMBER(struct lab_step, rate),
    MEMBER(struct lab_step, peak),
    MEMBER(struct lab_step, share),
    MEMBER(struct lab_step, coalescing),
    MEMBER(struct lab_step, conflicts),
    MEMBER(struct lab_step, baseline),
    MEMBER(struct lab_step, speedup),
    MEMBER(struct lab_step, effect),
};
RECORD_SCHEMA(lab_step);

static const struct member skipped_step_members[] = {
    MEMBER(struct skipped_step, name),
    MEMBER(struct skipped_step, reason),
};
RECORD_SCHEMA(skipped_step);

static const struct member lab_summary_members[] = {
    MEMBER(struct lab_summary, name),        MEMBER(struct lab_summary, title),
    MEMBER(struct lab_summary, size, WHOLE), MEMBER(struct lab_summary, size_means),
    MEMBER(struct lab_summary, error_means), LIST_MEMBER(struct lab_summary, skipped, skipped_step),
    MEMBER(struct lab_summary, notes),
};
RECORD_SCHEMA(lab_summary);

static const struct member lab_title_members[] = {
    MEMBER(struct lab_title, name),
    MEMBER(struct lab_title, title),
};
RECORD_SCHEMA(lab_title);

static const struct member lab_result_members[] = {
    RECORD_MEMBER(struct lab_result, lab, lab_summary, OMITTED),
    LIST_MEMBER(struct lab_result, labs, lab_title, OMITTED),
    MEMBER(struct lab_result, exported, OMITTED_WITH(struct lab_result, kept)),
    MEMBER(struct lab_result, kept, OMITTED_WITH(struct lab_result, exported)),
};
RECORD_SCHEMA(lab_result);
