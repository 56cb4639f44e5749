/* Settings shared by everything that runs on a device. */
#ifndef CLROOF_OPTIONS_H
#define CLROOF_OPTIONS_H

#include <stdbool.h>
#include <stddef.h>

#include "clroof/cancel.h"

/* Zero means the default in every field, and a NULL pointer means all defaults. */
typedef struct clroof_options {
    /* An index or part of a name. Default: $CLROOF_DEVICE, the first GPU, the first device. */
    const char *device;
    /* The longest that one launch may take. Default: 20 s. */
    double timeout_s;
    /* How long to go on sampling while times are not steady. Default: 2 s on a GPU, else 6 s. */
    double budget_s;
    /* Counts and access analysis only: nothing is timed and no roof is measured. */
    bool no_timing;
    /* Empties the device's caches before each timed launch. */
    bool cold;
    /* An architecture model's name or file, or "all". Default: the device's own. */
    const char *model;
    /* A saved roof to place the kernel under, as a projection. */
    const char *roof_file;
    /* A folder that receives the source of each variant. */
    const char *emit_dir;
    /* Called on the calling thread as long work goes on, with one short line. */
    void (*progress)(void *context, const char *step);
    void *progress_context;
    /* The GPUs to model in place of the device, up to a NULL: each a name that clroof_targets()
     * lists, "all", a target's data file or a saved roof. Excludes `model` and `roof_file`. */
    const char *const *targets;
    /* Ends the call early, once it is requested. */
    const clroof_cancel *cancel;
    /* An analysis lengthens a buffer that the kernel overruns by no more than this, and reports
     * the access as a finding instead of failing. Default: 0, and 64 KiB in clroof_profile(). */
    size_t margin_bytes;
    /* Room for later releases; leave zero. */
    void *reserved[5];
} clroof_options;

#endif
