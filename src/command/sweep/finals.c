/* Rows were timed minutes apart, briefly and in different processes. The fastest of each problem
 * are timed again in one process and in turn, so that the winner is not just the luckiest. */
#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/progress.h"
#include "command/sweep/rank.h"
#include "command/sweep/sweep.h"
#include "run/counting.h"

enum { FINALISTS = 8 };

struct finals {
    json_t *rows[FINALISTS];
    struct run runs[FINALISTS];
    struct timed times[FINALISTS];
    size_t count;
};

static void choose(struct finals *finals, const struct standing *first)
{
    double bar = first->seconds * (first->rivals <= FINALISTS ? 4 : 1.3);
    finals->count = 0;
    for (size_t i = 0; i < first->rivals && finals->count < FINALISTS; i++)
        if (isfinite(bar) && first[i].seconds <= bar)
            finals->rows[finals->count++] = first[i].row;
}

static bool load(struct sweep *sweep, struct finals *finals, size_t index, clroof_error *error)
{
    const json_t *params = get(finals->rows[index], "params");
    struct runner *runner = &sweep->runners[0];
    struct run_request request = { sweep->launch, params, .builds = &runner->builds };
    struct run *run = &finals->runs[index];
    if (!run_open(run, runner->device, &request, error) || !run_size(run, error))
        return false;
    for (size_t i = 0; i < index && !run_inherit(run, &finals->runs[i]); i++)
        continue;
    return run_fill(run, error);
}

static bool run(struct sweep *sweep, struct finals *finals, clroof_error *error)
{
    struct device *device = sweep->runners[0].device;
    double budget_s = sweep->options.budget_s, round_s = 0;
    size_t loaded = 0;
    bool going = true;
    for (; going && loaded < finals->count; loaded++) {
        going = load(sweep, finals, loaded, error);
        round_s += get_number(finals->rows[loaded], "time.median_s");
    }
    double share_s = fmin(2, fmax(0.5, (clock_now() - sweep->started) / 30));
    struct timer_policy policy = { .budget_s = budget_s > 0 ? budget_s : share_s,
                                   .min_samples = round_s < 1 ? 10 : 5 };
    going = going && runs_time(finals->runs, finals->times, finals->count, policy, error);
    for (size_t i = 0; going && i < finals->count; i++) {
        row_set_time(finals->rows[i], timer_json(device, &finals->times[i]), "together");
        row_save(sweep, finals->rows[i]);
    }
    for (size_t i = 0; i < loaded; i++)
        run_close(&finals->runs[i]);
    return going;
}

bool sweep_finals(struct sweep *sweep, clroof_error *error)
{
    struct standing *list = standings(sweep->root, error);
    if (!list)
        return false;
    struct runner *runner = &sweep->runners[0];
    struct finals finals;
    for (const struct standing *first = list; first->row; first += first->rivals) {
        choose(&finals, first);
        if (finals.count == 0)
            continue;
        progress(&sweep->options, "timing the fastest %zu together", finals.count);
        bool timed = runner_clear(runner) && run(sweep, &finals, &runner->error);
        if (!timed && runner->error.status != CLROOF_TIMEOUT)
            timed = runner_refresh(runner) && run(sweep, &finals, &runner->error);
        if (!timed)
            sweep_note(sweep,
                       "The fastest rows could not be timed together, so their ranks rest on brief "
                       "timings: %s",
                       runner->error.message);
    }
    free(list);
    return true;
}
