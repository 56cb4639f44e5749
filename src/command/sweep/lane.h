/* One process in which configurations are built and run, one after another. Separate lanes may be
 * used from separate threads. A step that fails leaves the cause in `error`. */
#ifndef COMMAND_SWEEP_LANE_H
#define COMMAND_SWEEP_LANE_H

#include "device/timer.h"
#include "run/trial.h"

struct lane {
    struct device *device;
    struct builds builds;
    struct trial *trial; /* the latest that was planned */
    unsigned loads;      /* since its process started */
    clroof_error error;
};

/* Builds and plans, keeping the latest arguments if they will do. Inferred buffers are made large
 * enough to compare with `expected`, which may be NULL. */
bool lane_load(struct lane *lane, const clroof_launch *launch, const json_t *params,
               const struct outputs *expected);

/* Binds what was loaded, unless that has been done, and launches it once. */
bool lane_run(struct lane *lane);

/* Whether its failure may be the fault of what ran in the process before. */
bool lane_may_be_spoilt(const struct lane *lane);

/* Goes on in a fresh process. */
bool lane_refresh(struct lane *lane);

/* Releases what was loaded, and replaces a process that has ended. */
bool lane_clear(struct lane *lane);

void lane_close(struct lane *lane);

/* Times trials of one device in turn, with their inputs put back before each launch. */
bool trials_time(struct trial *const *trials, struct timed *times, size_t count,
                 struct timer_policy policy, clroof_error *error);

#endif
