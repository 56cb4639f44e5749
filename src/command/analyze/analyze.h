/* Analysing a launch on a device that is already open, for the commands built on `analyze`. */
#pragma once

#include "device/device.h"
#include "launch/launch.h"
#include "result/kernel.h"
#include "result/target.h"

struct analysis_request {
    const clroof_launch *launch;
    const struct roof *roof;       /* or NULL */
    const struct roof **late_roof; /* or else where to keep one, got once the launch proves sound */
    bool no_timing;                /* besides the device's options */
    bool no_what_if;               /* findings without measured gains, which saves builds */
    bool no_check;                 /* never asks the checker why a kernel misbehaves */
    double budget_s;               /* 0 for the device's options' */
    const struct target *target;   /* or NULL for the device; its roof replaces those above */
};

/* The targets that the options ask for, in `arena`; none if the device itself is meant. */
bool analysis_targets(target_list *targets, const clroof_options *options, struct arena *arena,
                      clroof_error *error);

/* Whether the options' model and roof file can be read. For commands that come to them only after
 * long work. */
bool analysis_check_options(const clroof_options *options, clroof_error *error);

/* Returns the launch's entry for "kernels", or NULL. It and a late roof live in `arena`. It
 * releases what it put on the device, which may need device_restart() afterwards. */
struct kernel_result *analyze_launch(struct device *device, const struct analysis_request *request,
                                     struct arena *arena, clroof_error *error);

/* How much to read to empty the device's caches, for --cold. `roof` may be NULL. */
uint64_t eviction_bytes(const struct device *device, const struct roof *roof);
