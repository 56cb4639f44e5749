/* Labs: ladders of kernels from naive to tuned, each checked, timed and analysed (docs/labs.md).
 * On failure these return NULL and fill `error`. Free results with clroof_result_free(). */
#ifndef CLROOF_LAB_H
#define CLROOF_LAB_H

#include <stdint.h>

#include "clroof/options.h"
#include "clroof/result.h"

CLROOF_BEGIN

/* Zero means the default in every field, and a NULL pointer means all defaults. */
typedef struct clroof_lab_settings {
    /* A matrix's side or an array's length, as the lab counts it. Default: one to suit the device.
     */
    uint64_t size;
    /* Steps or series to run, separated by commas. Default: all. */
    const char *steps;
    /* A folder from clroof_lab_export(), whose files run in place of the built-in ones. */
    const char *folder;
    /* Checks and times the steps, and builds no variants of them. */
    bool no_analysis;
    /* Room for later releases; leave zero. */
    void *reserved[4];
} clroof_lab_settings;

/* Lists the labs. */
CLROOF_API clroof_result *clroof_labs(clroof_error *error);

/* Runs one lab. A step that fails does not fail the lab: see its "status". */
CLROOF_API clroof_result *clroof_lab(const char *name, const clroof_lab_settings *settings,
                                     const clroof_options *options, clroof_error *error);

/* Writes a lab's kernels and launch files under `folder`, or every lab's if `name` is NULL.
 * A file that is already there is kept, so no edit is lost. */
CLROOF_API clroof_result *clroof_lab_export(const char *name, const char *folder,
                                            clroof_error *error);

CLROOF_END

#endif
