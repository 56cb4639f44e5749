#include "command/sweep/runner.h"

#include "command/analyze/analyze.h"
#include "run/counting.h"

static void replace_run(struct runner *runner, struct run *run)
{
    if (runner->run)
        run_close(runner->run);
    g_free(runner->run);
    runner->run = run;
}

bool runner_refresh(struct runner *runner)
{
    replace_run(runner, NULL);
    runner->loads = 0;
    return device_restart(runner->device, &runner->error);
}

bool runner_clear(struct runner *runner)
{
    replace_run(runner, NULL);
    return device_alive(runner->device) || runner_refresh(runner);
}

bool runner_open(struct runner *runner, struct run *run, const clroof_launch *launch)
{
    struct run_request request = { launch, .builds = &runner->builds };
    return run_open(run, runner->device, &request, &runner->error);
}

bool runner_load(struct runner *runner, const clroof_launch *launch, const struct outputs *expected)
{
    if (!device_alive(runner->device) && !runner_refresh(runner))
        return false;
    runner->loads++;
    struct run *run = g_new(struct run, 1);
    bool sized = runner_open(runner, run, launch) && run_size(run, &runner->error);
    if (run->restarted)
        replace_run(runner, NULL);
    if (!sized) {
        run_close(run);
        g_free(run);
        return false;
    }
    for (size_t i = 0; i < run->signature.param_count; i++) {
        const char *name = run->signature.params[i].name;
        run_cover(run, name, outputs_bytes(expected, name));
    }
    if (runner->run)
        run_inherit(run, runner->run);
    replace_run(runner, run);
    return true;
}

bool runner_launch(struct runner *runner)
{
    return run_fill(runner->run, &runner->error) &&
           run_launch(runner->run, runner->run->call, &runner->error);
}

bool runner_may_be_spoilt(const struct runner *runner)
{
    clroof_status status = runner->error.status;
    return runner->loads > 1 && (status == CLROOF_CRASH || status == CLROOF_DRIVER);
}

void runner_close(struct runner *runner)
{
    replace_run(runner, NULL);
    builds_forget(&runner->builds);
    device_close(runner->device);
    runner->device = NULL;
}

bool runs_time(const struct run *runs, struct timed *times, size_t count,
               struct timer_policy policy, clroof_error *error)
{
    size_t most = 1;
    for (size_t i = 0; i < count; i++)
        most += runs[i].plan.arg_count;
    g_autofree struct copy *copies = g_new(struct copy, most);
    for (size_t i = 0; i < count; i++) {
        times[i] = (struct timed){ .call = runs[i].call };
        if (runs[i].arguments.each)
            policy.restore_count +=
                arguments_copies(&runs[i].arguments, copies + policy.restore_count);
    }
    struct device *device = runs[0].device;
    policy.restore = copies;
    if (device_options(device)->cold)
        policy.evict_bytes = eviction_bytes(device, NULL);
    return timer_measure(device, times, count, &policy, error);
}
