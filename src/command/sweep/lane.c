#include "command/sweep/lane.h"

#include <stdlib.h>

#include "command/analyze/analyze.h"

static void unload(struct lane *lane)
{
    trial_free(lane->trial);
    lane->trial = NULL;
}

bool lane_refresh(struct lane *lane)
{
    unload(lane);
    lane->loads = 0;
    lane->builds = (struct builds){ 0 };
    return device_restart(lane->device, &lane->error);
}

bool lane_clear(struct lane *lane)
{
    unload(lane);
    return device_alive(lane->device) || lane_refresh(lane);
}

bool lane_load(struct lane *lane, const clroof_launch *launch, const json_t *params,
               const struct outputs *expected)
{
    if (!device_alive(lane->device) && !lane_refresh(lane))
        return false;
    lane->loads++;
    struct trial *trial = trial_compile(lane->device, &lane->builds, launch, params, &lane->error);
    if (!trial || !trial_plan(trial, launch, params, &lane->error)) {
        trial_free(trial);
        return false;
    }
    for (size_t i = 0; i < trial->signature.param_count; i++) {
        const char *name = trial->signature.params[i].name;
        trial_cover(trial, name, outputs_bytes(expected, name));
    }
    trial_inherit(trial, lane->trial);
    unload(lane);
    lane->trial = trial;
    return true;
}

bool lane_run(struct lane *lane)
{
    return (lane->trial->call || trial_bind(lane->trial, &lane->error)) &&
           trial_run(lane->trial, &lane->error);
}

bool lane_may_be_spoilt(const struct lane *lane)
{
    clroof_status status = lane->error.status;
    return lane->loads > 1 && (status == CLROOF_CRASH || status == CLROOF_DRIVER);
}

void lane_close(struct lane *lane)
{
    unload(lane);
    device_close(lane->device);
    lane->device = NULL;
}

bool trials_time(struct trial *const *trials, struct timed *times, size_t count,
                 struct timer_policy policy, clroof_error *error)
{
    size_t most = 1;
    for (size_t i = 0; i < count; i++)
        most += trials[i]->plan.arg_count;
    struct copy *copies = calloc(most, sizeof *copies);
    if (!copies)
        return fail_memory(error);
    for (size_t i = 0; i < count; i++) {
        times[i] = (struct timed){ .call = trials[i]->call };
        if (trials[i]->arguments.each)
            policy.restore_count +=
                arguments_copies(&trials[i]->arguments, copies + policy.restore_count);
    }
    struct device *device = trials[0]->device;
    policy.restore = copies;
    if (device_options(device)->cold)
        policy.evict_bytes = eviction_bytes(device, NULL);
    bool timed = timer_measure(device, times, count, &policy, error);
    free(copies);
    return timed;
}
