#include "command/selftest/witness.h"

#include "base/clock.h"
#include "device/timer.h"
#include "run/outputs.h"
#include "run/run.h"

enum { LEAST_ROUNDS = 7, CLOCK_ROUNDS = 30 };

static bool open_filled(struct run *run, struct device *device, const clroof_launch *launch,
                        clroof_error *error)
{
    return run_open(run, device, &(struct run_request){ .launch = launch }, error) &&
           run_fill(run, error);
}

/* The launch with one setting changed. */
static bool open_changed(struct run *run, struct device *device, const clroof_launch *launch,
                         const char *key, const char *value, clroof_error *error)
{
    g_autoptr(clroof_launch) changed = launch_copy(launch);
    return clroof_launch_set(changed, key, value, error) &&
           open_filled(run, device, changed, error);
}

static const struct check *check_output(const struct run *run, const struct known *known,
                                        const clroof_launch *launch, struct arena *arena,
                                        clroof_error *error)
{
    json_auto_t *expect = json_pack("{s{ss}}", known->output, "fill", known->contents);
    struct outputs *right = outputs_expected(expect, launch, &run->signature, &run->plan, error);
    const struct check *check =
        right && run_launch(run, run->call, error)
            ? outputs_compare(right, &run->arguments, &(clroof_tolerance){ .exact = true }, arena,
                              error)
            : NULL;
    outputs_free(right);
    return check;
}

/* Times are compared round by round, since a busy host then slows both. */
static bool time_twin(struct witness *witness, const struct run *run, const clroof_launch *launch,
                      clroof_error *error)
{
    struct run twin = { 0 };
    struct copy copies[PARAM_LIMIT];
    struct timer_policy policy = { .budget_s = 1, .min_samples = LEAST_ROUNDS, .restore = copies };
    bool done = open_changed(&twin, run->device, launch, "kernel", "after", error);
    struct timed pair[] = { { .call = run->call }, { .call = twin.call } };
    if (done) {
        policy.restore_count = run_input_copies(run, copies);
        policy.restore_count += run_input_copies(&twin, copies + policy.restore_count);
        done = timer_measure(run->device, pair, 2, &policy, error);
    }
    double gains[MAX_SAMPLES];
    for (size_t i = 0; done && i < pair[0].sample_count; i++)
        gains[i] = pair[0].samples[i] / pair[1].samples[i];
    witness->twin_gain = summarise(gains, done ? pair[0].sample_count : 0);
    run_close(&twin);
    return done;
}

/* The host must wait as it does for any timed launch: Intel's CPU runtime puts the waiting thread
 * to work, so a launch that is only polled takes longer. */
static bool compare_clocks(struct witness *witness, struct device *device, handle whole,
                           handle quarter, clroof_error *error)
{
    struct timed pair[] = { { .call = quarter }, { .call = whole } };
    struct timer_policy policy = { .min_samples = 1, .max_samples = 1, .keep_first = true };
    if (!timer_measure(device, pair, 2, &policy, error))
        return false;
    policy.warm = policy.launched = true;
    double over_host[CLOCK_ROUNDS], over_quarter[CLOCK_ROUNDS], until = clock_now() + 3;
    size_t round = 0;
    for (; round < CLOCK_ROUNDS && (round < LEAST_ROUNDS || clock_now() < until); round++) {
        if (!timer_measure(device, &pair[0], 1, &policy, error))
            return false;
        double start = clock_now();
        if (!timer_measure(device, &pair[1], 1, &policy, error))
            return false;
        /* A launch that proves short is followed by a batch of them. */
        unsigned launches = pair[1].batch > 1 ? 1 + pair[1].batch : 1;
        over_host[round] = launches * pair[1].time.median / (clock_now() - start);
        over_quarter[round] = pair[1].time.median / (4 * pair[0].time.median);
    }
    witness->over_host = summarise(over_host, round);
    witness->over_quarter = summarise(over_quarter, round);
    witness->clock_doubt = timer_doubt(device);
    return true;
}

/* The launches are long enough that the host's own delays are a small part of them. */
static bool time_clock(struct witness *witness, struct device *device, const clroof_launch *launch,
                       clroof_error *error)
{
    struct run whole = { 0 }, quarter = { 0 };
    bool done = open_changed(&whole, device, launch, "arg", "steps=4096", error) &&
                open_changed(&quarter, device, launch, "arg", "steps=1024", error) &&
                compare_clocks(witness, device, whole.call, quarter.call, error);
    run_close(&whole);
    run_close(&quarter);
    return done;
}

bool witness_take(struct witness *witness, const struct known *known, const clroof_launch *launch,
                  struct device *device, struct arena *arena, clroof_error *error)
{
    struct run run = { 0 };
    struct summary none = summarise(NULL, 0);
    *witness = (struct witness){ NULL, none, none, none };
    if (open_filled(&run, device, launch, error))
        witness->output = check_output(&run, known, launch, arena, error);
    bool done = witness->output && (!known->lesson || time_twin(witness, &run, launch, error)) &&
                (known->limiter != LIMITER_COMPUTE || time_clock(witness, device, launch, error));
    run_close(&run);
    return done;
}
