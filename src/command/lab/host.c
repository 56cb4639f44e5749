/* Steps that are timed by the host's clock: plain C, CLBlast and transfers. */
#include <math.h>

#include "base/clock.h"
#include "command/lab/step.h"
#include "device/timer.h"

double step_budget(const struct step *step)
{
    double given = device_options(step->device)->budget_s;
    return given > 0 ? given : 0.4;
}

static void keep_times(struct step *step, struct timed *times, const char *const *parts)
{
    for (size_t i = 0; i <= MAX_PARTS; i++)
        times[i].time = summarise(times[i].samples, times[0].sample_count);
    step->time = timer_json(step->device, &times[0]);
    put_string(step->time, "clock", "host");
    step->part_times = json_array();
    for (size_t i = 0; parts && i < MAX_PARTS; i++) {
        json_t *part = append_object(step->part_times);
        put_string(part, "name", parts[i]);
        put_number(part, "median_s", times[1 + i].time.median);
    }
}

void step_time_host(struct step *step, timed_work *work, void *context, const char *const *parts)
{
    struct timed times[1 + MAX_PARTS] = { { .batch = 1 } }, *whole = &times[0];
    double until = clock_now() + step_budget(step);
    do {
        double seconds[1 + MAX_PARTS] = { 0 };
        if (step->failed || !step_require(step, work(step, context, seconds)) ||
            device_options(step->device)->no_timing)
            return;
        for (size_t i = 0; i <= MAX_PARTS; i++)
            times[i].samples[whole->sample_count] = seconds[i];
        whole->steady = is_steady(whole->samples, ++whole->sample_count, 0.01);
    } while (whole->sample_count < 3 ||
             (!whole->steady && whole->sample_count < MAX_SAMPLES && clock_now() < until));
    keep_times(step, times, parts);
}

struct library_run {
    struct blas_call call;
    double last_s;
};

/* Short calls go in batches, so that the wait for the last is not charged to each. */
static bool call_library(struct step *step, void *context, double seconds[1 + MAX_PARTS])
{
    struct library_run *run = context;
    unsigned repeats = (unsigned)fmax(1, fmin(50, 0.01 / run->last_s));
    bool done = blas_time(step->device, &run->call, repeats, &run->last_s, &step->error);
    seconds[0] = run->last_s;
    return done;
}

void step_blas(struct step *step, struct blas_call call)
{
    step->kind = STEP_LIBRARY;
    call.is_double = step->type == SCALAR_DOUBLE;
    struct library_run run = { call, 1 };
    if (step->failed)
        return;
    if (!step_require(step, blas_time(step->device, &call, 1, &run.last_s, &step->error)))
        step->skipped = step->error.status == CLROOF_UNSUPPORTED;
    step_time_host(step, call_library, &run, NULL);
}
