#include "command/sweep/best.h"

#include "base/clock.h"
#include "base/progress.h"
#include "command/analyze/analyze.h"
#include "command/sweep/journal.h"
#include "command/sweep/rows.h"
#include "device/roof/roof.h"
#include "model/rank.h"
#include "run/counting.h"

enum { FINALISTS = 8, SMALL_SWEEP = 16, DEFAULT_TOP = 3 };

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
    g_autoptr(clroof_launch) launch = space_launch(&sweep->space, kernel->row.index);
    if (!runner_open(runner, &runs[at], launch) || !run_size(&runs[at], &runner->error))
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
        journal_add(sweep, first[i].kernel);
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

/* The row keeps the time by which it was ranked. */
static bool analyse(struct sweep *sweep, const struct standing *standing,
                    const clroof_launch *launch)
{
    struct runner *runner = &sweep->runner;
    struct analysis_request request = { .launch = launch,
                                        .roof = sweep->result->roof,
                                        .no_what_if = standing->place > 0,
                                        .budget_s = sweep->options.budget_s > 0 ? 0 : 2 };
    struct kernel_result *analysed =
        analyze_launch(runner->device, &request, sweep->arena, &runner->error);
    if (!analysed)
        return false;
    struct kernel_result *kernel = standing->kernel;
    analysed->params = kernel->params;
    analysed->row = kernel->row;
    analysed->row.analysed = true;
    row_set_time(analysed, kernel->time, kernel->row.timed);
    *kernel = *analysed;
    return true;
}

static bool examine(struct sweep *sweep, const struct standing *standing)
{
    struct runner *runner = &sweep->runner;
    g_autoptr(clroof_launch) launch = space_launch(&sweep->space, standing->kernel->row.index);
    if (!sweep->tuning.given.timing_only)
        return analyse(sweep, standing, launch);
    struct run run;
    bool sound = runner_open(runner, &run, launch) && run_check(&run, &runner->error);
    run_close(&run);
    return sound;
}

static void explain(struct sweep *sweep, const struct standing *standing)
{
    struct runner *runner = &sweep->runner;
    bool only_check = sweep->tuning.given.timing_only;
    g_autofree char *label = row_label(standing->kernel);
    progress(&sweep->options, "%s %s", only_check ? "checking" : "analysing", label);
    bool done = runner_clear(runner) && examine(sweep, standing);
    if (!done && runner->error.status == CLROOF_DRIVER)
        done = runner_refresh(runner) && examine(sweep, standing);
    if (!done && runner->error.status == CLROOF_BOUNDS)
        row_set_failure(standing->kernel, &runner->error, sweep->arena);
    else if (!done)
        list_printf(sweep->arena, &sweep->result->notes, "%s could not be %s: %s", label,
                    only_check ? "checked for accesses out of bounds" : "analysed",
                    runner->error.message);
    journal_add(sweep, standing->kernel);
}

static void fetch_roof(struct sweep *sweep)
{
    struct runner *runner = &sweep->runner;
    if (runner_clear(runner))
        sweep->result->roof = roof_obtain(runner->device, sweep->arena, &runner->error);
    if (!sweep->result->roof)
        list_printf(sweep->arena, &sweep->result->notes, "The roof is unknown: %s",
                    runner->error.message);
}

static size_t rows_to_explain(const struct sweep *sweep)
{
    const clroof_sweep_options *given = &sweep->tuning.given;
    if (given->timing_only)
        return 1;
    if (given->top)
        return given->top;
    return sweep->result->kernels.count <= SMALL_SWEEP || sweep->options.no_timing ? SIZE_MAX
                                                                                   : DEFAULT_TOP;
}

void sweep_explain(struct sweep *sweep)
{
    g_autofree struct standing *list = standings(sweep->result);
    if (list->kernel && !sweep->options.no_timing && !sweep->tuning.given.timing_only)
        fetch_roof(sweep);
    size_t top = rows_to_explain(sweep), dropped = 0;
    for (struct standing *at = list; at->kernel; at++) {
        dropped = at->place ? dropped : 0;
        at->place -= dropped;
        if (at->place < top && !at->kernel->row.analysed)
            explain(sweep, at);
        dropped += at->kernel->status != STATUS_OK;
    }
}
