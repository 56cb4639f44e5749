/* One process in which configurations are built and run, one after another. Separate runners may be
 * used from separate threads. A step that fails leaves the cause in `error`. */
#pragma once

#include "device/timer.h"
#include "run/outputs.h"
#include "run/run.h"

struct runner {
    struct device *device;
    struct builds builds;
    struct run *run; /* the latest that was planned, or NULL */
    unsigned loads;  /* since its process started */
    clroof_error error;
};

/* run_open() with the runner's builds, for a run of the caller's own. */
bool runner_open(struct runner *runner, struct run *run, const clroof_launch *launch);

/* Builds and plans, keeping the latest arguments if they will do. Inferred buffers are made large
 * enough to compare with `expected`, which may be NULL. */
bool runner_load(struct runner *runner, const clroof_launch *launch,
                 const struct outputs *expected);

/* Binds what was loaded, unless that has been done, and launches it once. */
bool runner_launch(struct runner *runner);

/* Whether its failure may be the fault of what ran in the process before. */
bool runner_may_be_spoilt(const struct runner *runner);

/* Goes on in a fresh process. */
bool runner_refresh(struct runner *runner);

/* Releases what was loaded, and replaces a process that has ended. */
bool runner_clear(struct runner *runner);

/* Accepts a zeroed runner. */
void runner_close(struct runner *runner);

/* Times runs of one device in turn, with their inputs put back before each launch. */
bool runs_time(const struct run *runs, struct timed *times, size_t count,
               struct timer_policy policy, clroof_error *error);
