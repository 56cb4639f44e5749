/* One entry of a result's "kernels" (docs/results.md): a launch that was analysed, a sweep's
 * configuration, a profiled kernel or a lab's step. */
#pragma once

#include "result/access.h"
#include "result/cache.h"
#include "result/compare.h"
#include "result/finding.h"
#include "result/instructions.h"
#include "result/lab.h"
#include "result/place.h"
#include "result/profile.h"
#include "result/resources.h"
#include "result/sweep.h"
#include "result/time.h"
#include "result/verdict.h"
#include "result/work.h"

enum status {
    STATUS_UNKNOWN,
    STATUS_OK,
    STATUS_COMPILE,
    STATUS_RUNTIME,
    STATUS_TIMEOUT,
    STATUS_WRONG_OUTPUT,
    STATUS_INPUT,
};

struct launch_arg {
    const char *name;
    double bytes;
    bool inferred;
};

/* The launch as it was run. */
struct launch_summary {
    const char *source, *options;
    size_list global, local;
    struct maybe local_given; /* unknown, with no `args`, unless it was analysed */
    LIST(struct launch_arg) args;
};

struct source_line {
    const char *file;
    int line;
    struct work work;
    struct access_counts *access;  /* or NULL */
    struct cache_traffic *traffic; /* likewise */
};
typedef LIST(struct source_line) line_list;

/* Copying the buffers that the kernel reads and writes. */
struct kernel_transfer {
    double to_device_bytes, from_device_bytes, seconds;
};

typedef MAP(struct literal) param_map;

struct kernel_result {
    const char *name;
    param_map params;
    enum status status;
    const char *error;
    const char *path; /* of its launch, if that is one of several or was checked */

    struct launch_summary *launch; /* or NULL, as with each pointer here */
    source_list sources;
    struct timing time;
    struct work work;
    struct variant_times variants;
    line_list lines;
    struct access_summary *access;
    struct cache_traffic *traffic;
    struct resources *resources;
    struct instructions *instructions; /* for each lane of each wave, busy or not */
    unit_list units;
    const char *target; /* if it is modelled for one */
    double predicted_s; /* there */
    struct roofline_point *roofline;
    struct kernel_transfer *transfer;
    struct verdict verdict;
    finding_list findings;
    struct next_step *next_step;
    string_list depends_on_data, notes;

    /* What each command adds. */
    double launches;                  /* profile and lab */
    struct sweep_row row;             /* sweep */
    struct kernel_profile *profile;   /* profile */
    fix_list fixes;                   /* fix: the best first */
    rejection_list rejected;          /* fix */
    double searched_s;                /* fix */
    struct maybe passed;              /* check and verify: no error, and nothing unchecked */
    string_list unchecked;            /* check and verify: what could not be checked, and why */
    size_list checked_launches;       /* check: those of a program's, by number */
    const char *device;               /* verify */
    struct lab_step *step;            /* lab */
    struct kernel_result *main;       /* lab: the analysis of a step's chief launch */
    struct kernel_change *comparison; /* compare */
    double result;                    /* report: its index in "results" */
    const struct leftovers *leftovers;
};
typedef LIST(struct kernel_result) kernel_list;

extern const struct schema status_schema, launch_arg_schema, launch_summary_schema,
    source_line_schema, kernel_transfer_schema, kernel_result_schema;

/* A kernel that is "ok", of which only the name is known. */
struct kernel_result *kernel_new(struct arena *arena, const char *name);

/* Sets `status` and `error`. */
void kernel_set_failure(struct arena *arena, struct kernel_result *kernel,
                        const clroof_error *error);

/* How many of its findings are errors that no comment accepts. */
size_t kernel_errors(const struct kernel_result *kernel);

/* The unit that the verdict names, or NULL. */
const struct unit *limiting_unit(const struct kernel_result *kernel);
