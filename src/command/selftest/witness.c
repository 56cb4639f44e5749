#include "command/selftest/witness.h"

#include "base/clock.h"
#include "device/timer.h"
#include "run/outputs.h"
#include "run/run.h"

enum { ROUNDS = 11 };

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

/* Round by round, as an analysis compares its variants. */
static struct summary ratios_of(const double *above, const double *below, double scale,
                                size_t count)
{
    double ratios[MAX_SAMPLES];
    for (size_t i = 0; i < count; i++)
        ratios[i] = above[i] / (scale * below[i]);
    return summarise(ratios, count);
}

static bool time_pair(const struct run *first, const struct run *second, size_t most,
                      struct timed pair[2], clroof_error *error)
{
    struct copy copies[PARAM_LIMIT];
    size_t count = run_input_copies(first, copies);
    count += run_input_copies(second, copies + count);
    struct timer_policy policy = { .budget_s = 1,
                                   .min_samples = ROUNDS,
                                   .max_samples = most,
                                   .restore = copies,
                                   .restore_count = count };
    pair[0] = (struct timed){ .call = first->call };
    pair[1] = (struct timed){ .call = second->call };
    return timer_measure(first->device, pair, 2, &policy, error);
}

static bool time_twin(struct witness *witness, const struct run *run, const clroof_launch *launch,
                      clroof_error *error)
{
    struct run twin = { 0 };
    struct timed pair[2];
    bool done = open_changed(&twin, run->device, launch, "kernel", "after", error) &&
                time_pair(run, &twin, MAX_SAMPLES, pair, error);
    if (done)
        witness->twin_gain = ratios_of(pair[0].samples, pair[1].samples, 1, pair[0].sample_count);
    run_close(&twin);
    return done;
}

/* The launches are long enough that the host's own delays are a small part of them. */
static bool time_clock(struct witness *witness, struct device *device, const clroof_launch *launch,
                       clroof_error *error)
{
    struct run whole = { 0 }, quarter = { 0 };
    struct timed pair[2];
    double host_s[ROUNDS];
    bool done = open_changed(&whole, device, launch, "arg", "steps=4096", error) &&
                open_changed(&quarter, device, launch, "arg", "steps=1024", error) &&
                time_pair(&whole, &quarter, ROUNDS, pair, error);
    for (size_t i = 0; done && i < ROUNDS; i++) {
        double start = clock_now();
        done = device_launch(device, whole.call, 1, error);
        host_s[i] = clock_now() - start;
    }
    if (done) {
        witness->over_host = ratios_of(pair[0].samples, host_s, 1, ROUNDS);
        witness->over_quarter = ratios_of(pair[0].samples, pair[1].samples, 4, ROUNDS);
        witness->clock_doubt = timer_doubt(device);
    }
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
