/* Analysing a launch on a device that is already open, for the commands built on `analyze`. */
#ifndef COMMAND_ANALYZE_ANALYZE_H
#define COMMAND_ANALYZE_ANALYZE_H

#include "device/device.h"
#include "launch/launch.h"

struct analysis_request {
    const clroof_launch *launch;
    const json_t *params; /* as for program_load(), or NULL */
    const json_t *roof;   /* from roof_get(), or NULL */
    json_t **late_roof;   /* or else where to keep one that is got once the launch proves sound */
    bool no_timing;       /* besides the device's options */
    bool no_what_if;      /* findings without measured gains, which saves builds */
    double budget_s;      /* 0 for the device's options' */
};

/* Returns the launch's entry for "kernels", or NULL. It releases what it put on the device, which
 * may need device_restart() afterwards. */
json_t *analyze_launch(struct device *device, const struct analysis_request *request,
                       clroof_error *error);

/* How much to read to empty the device's caches, for --cold. `roof` may be NULL. */
uint64_t eviction_bytes(const struct device *device, const json_t *roof);

#endif
