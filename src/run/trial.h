/* Running the untouched kernel of one configuration, without analysing it.
 * Compile, plan, bind and run, in that order. */
#ifndef RUN_TRIAL_H
#define RUN_TRIAL_H

#include "clroof/verify.h"
#include "run/builds.h"
#include "run/outputs.h"

struct trial {
    struct device *device;
    struct program program;
    struct signature signature;
    struct plan plan;
    struct arguments arguments;
    handle built, call;
    uint64_t data; /* a digest of what decides the arguments' first contents, sizes apart */
    struct arena arena;
};

/* Builds the program and reads the kernel's signature. `params` is as for program_load().
 * Bind the trial before `builds` is used again. */
struct trial *trial_compile(struct device *device, struct builds *builds,
                            const clroof_launch *launch, const json_t *params, clroof_error *error);

/* Makes the plan, with every buffer sized. */
bool trial_plan(struct trial *trial, const clroof_launch *launch, const json_t *params,
                clroof_error *error);

/* Grows a buffer whose size was inferred to at least `bytes`. Otherwise a kernel that leaves the
 * end of its output unwritten would never be checked there. */
void trial_cover(struct trial *trial, const char *name, uint64_t bytes);

/* The most memory that the planned arguments can take. */
double trial_bytes(const struct trial *trial);

/* Takes over the arguments of `earlier`, which may be NULL, if they hold the same data. Calls that
 * are bound to them stay valid while `trial` lives. */
bool trial_inherit(struct trial *trial, struct trial *earlier);

/* Creates the arguments unless they were inherited, and binds the kernel to them. */
bool trial_bind(struct trial *trial, clroof_error *error);

/* Launches once, from the first contents. */
bool trial_run(const struct trial *trial, clroof_error *error);

/* Accepts NULL. */
void trial_free(struct trial *trial);

/* `given` may be NULL. */
struct tolerance tolerance_from(const clroof_tolerance *given);

#endif
