/* Profiling an unmodified application (docs/profile.md). */
#ifndef CLROOF_PROFILE_H
#define CLROOF_PROFILE_H

#include <stdint.h>

#include "clroof/options.h"
#include "clroof/result.h"

CLROOF_BEGIN

/* Zero means the default in every field, and a NULL pointer means all defaults. */
typedef struct clroof_profile_options {
    /* How many kernels to replay and analyse. Default: 3. */
    unsigned top;
    /* Copies no data and replays nothing, whatever `top` says. */
    bool summary_only;
    /* Sends the program's standard output to standard error. */
    bool divert_output;
    /* A shell pattern that the names of the replayed kernels must match. Default: any. */
    const char *kernel;
    /* Which launch of each kernel to replay, from 1. Default: a representative one. */
    uint64_t launch;
    /* The most disk space for copies of arguments. Default: 4 GB. */
    uint64_t max_disk_bytes;
    /* A folder that receives each replayed launch as a launch file. */
    const char *save_dir;
    /* A file that receives every command in Chrome's trace format. */
    const char *trace_file;
    /* Called once the program has ended and before the replays, so that the caller can save what
     * it could not get again. The summary lasts only as long as the call. */
    void (*on_summary)(void *context, const clroof_result *summary);
    void *summary_context;
    /* Room for later releases; leave zero. */
    void *reserved[2];
} clroof_profile_options;

/* Runs `command`, a program found through $PATH and its arguments up to a NULL, and analyses its
 * kernels: on `options->device` if that is set, else each on the device that it ran on.
 *
 * However the program ends there is a result, with "application.exit_status". While it runs, the
 * calling thread takes SIGINT, SIGQUIT, SIGTERM and SIGHUP and lets the program answer them.
 * On failure returns NULL and fills `error`. Free with clroof_result_free(). */
CLROOF_API clroof_result *clroof_profile(const char *const *command,
                                         const clroof_profile_options *settings,
                                         const clroof_options *options, clroof_error *error);

CLROOF_END

#endif
