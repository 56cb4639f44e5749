#include "command/sweep/finals.h"

#include "base/clock.h"
#include "base/progress.h"
#include "command/sweep/rows.h"
#include "model/rank.h"
#include "run/counting.h"

enum { FINALISTS = 8 };

/* How many of a problem's rows, from its best on, are close enough to win. */
static size_t count_finalists(const struct standing *first)
{
    double bar = first->seconds * (first->rivals <= FINALISTS ? 4 : 1.3);
    size_t count = 0;
    while (isfinite(bar) && count < MIN(first->rivals, FINALISTS) && first[count].seconds <= bar)
        count++;
    return count;
}

static bool load(struct sweep *sweep, const struct kernel_result *kernel, struct run *runs,
                 size_t at)
{
    struct runner *runner = &sweep->runner;
    json_auto_t *params = space_params(&sweep->space, kernel->row.index);
    struct run_request request = { sweep->launch, params, .builds = &runner->builds };
    if (!run_open(&runs[at], runner->device, &request, &runner->error) ||
        !run_size(&runs[at], &runner->error))
        return false;
    for (size_t i = 0; i < at && !run_inherit(&runs[at], &runs[i]); i++)
        continue;
    return run_fill(&runs[at], &runner->error);
}

static bool time_together(struct sweep *sweep, const struct standing *first, size_t count)
{
    struct runner *runner = &sweep->runner;
    struct run runs[FINALISTS] = { 0 };
    struct timed times[FINALISTS];
    double budget_s = sweep->options.budget_s, round_s = 0;
    bool going = true;
    for (size_t i = 0; going && i < count; i++) {
        going = load(sweep, first[i].kernel, runs, i);
        round_s += first[i].kernel->time.median_s;
    }
    double share_s = fmin(2, fmax(0.5, (clock_now() - sweep->started) / 30));
    struct timer_policy policy = { .budget_s = budget_s > 0 ? budget_s : share_s,
                                   .min_samples = round_s < 1 ? 10 : 5 };
    going = going && runs_time(runs, times, count, policy, &runner->error);
    for (size_t i = 0; going && i < count; i++) {
        row_set_time(first[i].kernel, timer_result(runner->device, &times[i], sweep->arena),
                     ROW_TIMED_TOGETHER);
        row_save(sweep, first[i].kernel);
    }
    for (size_t i = 0; i < count; i++)
        run_close(&runs[i]);
    return going;
}

void sweep_finals(struct sweep *sweep)
{
    struct runner *runner = &sweep->runner;
    g_autofree struct standing *list = standings(sweep->result);
    for (const struct standing *first = list; first->kernel; first += first->rivals) {
        size_t count = count_finalists(first);
        if (count == 0)
            continue;
        progress(&sweep->options, "timing the fastest %zu together", count);
        bool timed = runner_clear(runner) && time_together(sweep, first, count);
        if (!timed && runner->error.status != CLROOF_TIMEOUT)
            timed = runner_refresh(runner) && time_together(sweep, first, count);
        if (!timed)
            list_printf(
                sweep->arena, &sweep->result->notes,
                "The fastest rows could not be timed together, so their ranks rest on brief "
                "timings: %s",
                runner->error.message);
    }
}
