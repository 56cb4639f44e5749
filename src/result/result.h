/* The root of a result (docs/results.md). */
#pragma once

#include "clroof/options.h"
#include "clroof/result.h"
#include "result/device.h"
#include "result/kernel.h"
#include "result/selftest.h"
#include "result/target.h"
#include "result/verify.h"

enum made_by {
    MADE_BY_UNKNOWN,
    MADE_BY_ANALYZE,
    MADE_BY_CHECK,
    MADE_BY_COMPARE,
    MADE_BY_DEVICES,
    MADE_BY_FIX,
    MADE_BY_LAB,
    MADE_BY_PROFILE,
    MADE_BY_REPORT,
    MADE_BY_ROOF,
    MADE_BY_SELFTEST,
    MADE_BY_SWEEP,
    MADE_BY_TARGETS,
    MADE_BY_VERIFY,
};

/* What `clroof check` adds; docs/ci.md says what each key means. */
struct check_summary {
    bool passed;
    uint64_t errors;
    string_list command; /* of a program, as are the next */
    double exit_status;
    string_list unchecked; /* why it may have kernels that are not listed */
};

struct clroof_result {
    int64_t format;
    const char *clroof; /* the release */
    enum made_by command;
    const struct device_facts *device; /* or NULL, as with each pointer here */
    const struct roof *roof;
    target_list targets; /* that the kernels are modelled for, or that `targets` lists */
    kernel_list kernels;
    string_list notes;

    /* What each command adds. */
    struct device_list *list;
    struct lab_result lab;
    struct sweep_summary *sweep;
    struct verify_summary *verify;
    struct check_summary *check;
    struct selftest_summary *selftest;
    struct application *application;
    struct compare_summary *compare;
    LIST(struct clroof_result) results; /* report: those laid over each other, less their kernels */
    const char *label;                  /* of one of those */
    const struct leftovers *leftovers;

    struct arena arena;      /* holds all that the members point to */
    struct json_t *document; /* made when a public reader first asks */
};

extern const struct schema made_by_schema, check_summary_schema, clroof_result_schema;

/* A result with no device, roof or kernels yet, for clroof_result_free(). */
clroof_result *result_new(enum made_by command);

/* What a command returns: `result`, which may be NULL. If the call was cancelled, steps that merely
 * note a failure have left holes in it, so it is freed and `error` says why. */
clroof_result *result_unless_cancelled(clroof_result *result, const clroof_options *options,
                                       clroof_error *error);

/* Blank unless `root` is an object. */
clroof_result *result_from_json(const struct json_t *root);

/* One that shares nothing with `result`. */
clroof_result *result_copy(const clroof_result *result);

/* "" if it has no device. */
const char *result_device_name(const clroof_result *result);

/* The one of `result->results` that a kernel came from, or else `result` itself. */
const clroof_result *overlay_source(const clroof_result *result,
                                    const struct kernel_result *kernel);
