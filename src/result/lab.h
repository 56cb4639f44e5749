/* What `clroof lab` adds to a result; docs/labs.md says what each key means. */
#pragma once

#include "result/schema.h"

enum lab_step_kind { LAB_STEP_UNKNOWN, LAB_STEP_KERNEL, LAB_STEP_LIBRARY, LAB_STEP_HOST };
enum lab_unit { LAB_UNIT_UNKNOWN, LAB_UNIT_FLOPS, LAB_UNIT_BYTES, LAB_UNIT_KEYS };

enum lab_ceiling {
    LAB_CEILING_NONE,
    LAB_CEILING_FP32,
    LAB_CEILING_FP64,
    LAB_CEILING_INT32,
    LAB_CEILING_DRAM,
    LAB_CEILING_CACHE,
    LAB_CEILING_PRODUCT /* the rate of the step called "product" */
};

struct lab_part {
    const char *name;
    double median_s;
};

/* A kernel's "step". */
struct lab_step {
    const char *series, *launch_file, *change;
    enum lab_step_kind kind;
    double size, operations, bytes;
    double error, tolerance;
    LIST(struct lab_part) parts;

    enum lab_unit unit;
    enum lab_ceiling ceiling;
    double rate, peak, share;
    double coalescing, conflicts;
    const char *baseline, *effect;
    double speedup;
};

struct skipped_step {
    const char *name, *reason;
};

struct lab_summary {
    const char *name, *title, *size_means, *error_means;
    double size;
    LIST(struct skipped_step) skipped;
    string_list notes;
};

struct lab_title {
    const char *name, *title;
};

/* Its keys stand at the top of a result. A run, the list and an export each fill their own. */
struct lab_result {
    struct lab_summary *lab;
    LIST(struct lab_title) labs;
    string_list exported, kept;
};

extern const struct schema lab_unit_schema, lab_ceiling_schema, lab_step_schema, lab_summary_schema,
    lab_title_schema, lab_result_schema;
