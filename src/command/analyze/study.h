/* One analysis under way: what its steps share, and the steps in the order that they run. */
#ifndef COMMAND_ANALYZE_STUDY_H
#define COMMAND_ANALYZE_STUDY_H

#include "command/analyze/analyze.h"
#include "device/timer.h"
#include "model/verdict.h"
#include "rewrite/outline.h"
#include "rewrite/rewriter.h"

struct study {
    struct device *device;
    const clroof_options *options;
    const struct analysis_request *request;
    const json_t *roof; /* or NULL */
    json_t *entry;      /* the kernel's entry in the result */

    struct program program;
    struct signature signature;
    struct plan plan;
    struct arguments arguments;
    handle original; /* the untouched program */

    struct rewriter *rewriter; /* NULL once the kernel proves beyond it */
    json_t *description;
    struct outline outline; /* with the launch's sizes and counts after count_kernel() */
    uint64_t local[3];      /* the group size, as given or as the driver chose it; 1 where unused */
    handle control;         /* the control variant, bound; or 0 */
    struct timings timings; /* NAN until time_kernel() */

    handle *handles; /* to release at the end */
    size_t handle_count;
    struct arena arena;
};

/* study.c: builds the original, lowers it and plans the launch. Close the study either way. */
bool study_open(struct study *study, clroof_error *error);
void study_close(struct study *study);

/* Goes on without the rewriter, and says why. */
void study_give_up_rewriting(struct study *study, const char *reason);

/* Returns `object`, which study_close() will release. */
handle study_own(struct study *study, handle object);

/* Creates the arguments anew at the plan's sizes. */
bool study_fill(struct study *study, clroof_error *error);

/* After a crash or time-out: a fresh process with the original and the arguments. Other handles
 * are void. Does nothing while the device is alive. */
bool study_recover(struct study *study, clroof_error *error);

/* Emits and builds a variant, saving it for --emit under `label`, or under its name if that is
 * NULL. It takes over `settings`, which may be NULL. If `reply` is not NULL it receives the
 * rewriter's, for json_decref(). The study owns the program. */
handle study_build(struct study *study, const char *variant, const char *label, json_t *settings,
                   json_t **reply, clroof_error *error);

/* Binds a program over the plan's range. The study owns the call. */
handle study_bind(struct study *study, handle program, const struct call_arg *extra,
                  size_t extra_count, clroof_error *error);

/* macros.c: the device's definitions of the macros that the source tests but does not define. */
json_t *device_macros(struct device *device, const struct program *program, clroof_error *error);

/* counting.c: sizes and creates the buffers, checks every access, and counts. */
bool count_kernel(struct study *study, clroof_error *error);
bool size_is_inferred(const struct plan_arg *arg); /* accepts NULL */

/* footprint.c: reads the count variant's marks, `words[i]` into the buffer for object i. */
bool read_footprint(struct study *study, handle marks, const uint64_t *words, clroof_error *error);

/* bounds.c: fails with what is known of an access outside object `object`. */
struct count_miss;
bool report_out_of_bounds(const struct study *study, size_t object, const struct count_miss *miss,
                          clroof_error *error);

/* control.c: runs the original, and checks the control variant's output against it. */
bool check_control(struct study *study, clroof_error *error);

/* timing.c: times the original beside its variants. */
bool time_kernel(struct study *study, clroof_error *error);

/* Builds the variants without running them, so that --emit saves them under --no-timing too. */
bool emit_untimed(struct study *study, clroof_error *error);

/* How to time this launch: inputs restored, and the caches as the options ask. */
bool study_policy(struct study *study, struct timer_policy *policy, clroof_error *error);

/* conclude.c: the launch as it was run; the work; the place under the roof and the verdict. */
void describe_launch(struct study *study);
void describe_work(struct study *study);
void conclude(struct study *study);

/* access.c: the first refuses a wrong model before any long work. The second fills "access", the
 * access keys of "lines", and "findings"; a variant that fails costs only a note. */
bool check_model(const struct study *study, clroof_error *error);
bool analyze_access(struct study *study, clroof_error *error);

#endif
