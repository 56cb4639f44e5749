#include "command/lab/timing.h"

#include "base/clock.h"
#include "device/timer.h"

double step_budget(const struct step *step)
{
    double given = device_options(step->device)->budget_s;
    return given > 0 ? given : 0.4;
}

/* `times` has the whole step's, and then each part's. */
static void keep_times(struct step *step, const struct timed times[1 + MAX_PARTS])
{
    struct arena *kept = &step->session->result->arena;
    step->time = timer_result(step->device, &times[0], kept);
    for (size_t i = 0; i < MAX_PARTS && step->parts[i].name; i++)
        LIST_ADD(kept, &step->about->parts, { step->parts[i].name, times[1 + i].time.median });
}

void step_time_launches(struct step *step)
{
    struct timed times[1 + MAX_PARTS] = { { .calls = step->calls.items,
                                            .call_count = step->calls.count } };
    size_t count = 1;
    for (const struct step_part *part = step->parts; count <= MAX_PARTS && part->name; part++)
        times[count++] =
            (struct timed){ .calls = part->calls.items, .call_count = part->calls.count };
    struct timer_policy policy = { .budget_s = step_budget(step),
                                   .launched = true,
                                   .as_one = true,
                                   .restore = &step->restore,
                                   .restore_count = step->restore.from != 0 };
    if (step_require(step, timer_measure(step->device, times, count, &policy, &step->error)))
        keep_times(step, times);
}

void step_time_host(struct step *step, timed_work *work, void *context)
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
    for (size_t i = 0; i <= MAX_PARTS; i++)
        times[i].time = summarise(times[i].samples, whole->sample_count);
    keep_times(step, times);
    step->time.clock = TIMED_BY_HOST;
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
    step->about->kind = LAB_STEP_LIBRARY;
    call.is_double = step->type == SCALAR_DOUBLE;
    struct library_run run = { call, 1 };
    if (step->failed)
        return;
    if (!step_require(step, blas_time(step->device, &call, 1, &run.last_s, &step->error)))
        step->skipped = step->error.status == CLROOF_UNSUPPORTED;
    step_time_host(step, call_library, &run);
}
