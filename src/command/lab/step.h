/* What a step's function works with. The first failure is kept in the step, and every later call
 * does nothing, so the function reads straight through. All that a step creates ends with it. */
#pragma once

#include "clroof/lab.h"
#include "command/lab/ladder.h"
#include "result/result.h"
#include "run/run.h"

enum { MAX_PARTS = 3 };

typedef LIST(handle) handle_list;

/* What the steps of one lab share. */
struct lab_session {
    const struct lab *lab;
    clroof_lab_settings settings;
    struct device *device;
    struct builds builds;
    uint64_t size;
    clroof_result *result;
    struct arena arena;
    void *reference; /* what the first step worked out for the others */
};

/* A phase that is also timed alone. */
struct step_part {
    const char *name;
    handle_list calls;
};

/* A launch file, built once for all its launches. */
struct step_file {
    const char *name;
    struct run *run;
};

struct step {
    struct lab_session *session;
    struct device *device;
    const struct step_spec *spec;
    enum scalar type;
    uint64_t n;

    /* The step's function sets the useful work (`bytes` and any `operations`), the output's `error`
     * and `tolerance`, and an unusual `kind`, `unit` or `ceiling`. */
    struct lab_step *about; /* in the result's arena */
    double footprint_bytes; /* default: `bytes` */
    struct copy restore;    /* made before each run, for work done in place */

    bool failed, skipped;
    clroof_error error;

    struct arena arena;
    handle_list objects, calls;
    string_list defines;
    LIST(struct step_file) files;
    struct step_part parts[MAX_PARTS], *part;
    clroof_launch *main; /* the launch to analyse */
    struct timing time;  /* in the result's arena; blank until the step is timed */
};

void step_start(struct step *step, struct lab_session *session, const struct step_spec *spec);
void step_free(struct step *step);

/* Fails the step unless `succeeded`, with what the failed call left in `step->error`. */
bool step_require(struct step *step, bool succeeded);

/* Gives the step up as one that this device cannot run. */
void step_skip(struct step *step, const char *reason);

/* Takes over a new object, or the failure to make it. */
handle step_keep(struct step *step, handle object);

/* Zeroed host memory; NULL once the step has failed. */
void *step_memory(struct step *step, size_t count, size_t size);

/* The session's reference. If `*fresh` comes back true, the caller must fill it. */
void *step_reference(struct step *step, size_t count, size_t size, bool *fresh);
