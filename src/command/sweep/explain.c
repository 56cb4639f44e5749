#include "command/sweep/explain.h"

#include "base/progress.h"
#include "command/analyze/analyze.h"
#include "command/sweep/rows.h"
#include "device/roof/roof.h"
#include "model/rank.h"
#include "run/counting.h"

enum { SMALL_SWEEP = 16, DEFAULT_TOP = 3 };

/* The row keeps the time by which it was ranked. */
static bool analyse(struct sweep *sweep, const struct standing *standing, const json_t *params)
{
    struct runner *runner = &sweep->runner;
    struct analysis_request request = { .launch = sweep->launch,
                                        .params = params,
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

static bool check_bounds(struct sweep *sweep, const json_t *params)
{
    struct runner *runner = &sweep->runner;
    struct run run;
    struct run_request request = { sweep->launch, params, .builds = &runner->builds };
    bool sound =
        run_open(&run, runner->device, &request, &runner->error) && run_check(&run, &runner->error);
    run_close(&run);
    return sound;
}

static bool examine(struct sweep *sweep, const struct standing *standing)
{
    json_auto_t *params = space_params(&sweep->space, standing->kernel->row.index);
    return sweep->settings.given.timing_only ? check_bounds(sweep, params)
                                             : analyse(sweep, standing, params);
}

static void explain(struct sweep *sweep, const struct standing *standing)
{
    struct runner *runner = &sweep->runner;
    bool only_check = sweep->settings.given.timing_only;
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
    row_save(sweep, standing->kernel);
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
    const clroof_sweep_options *given = &sweep->settings.given;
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
    if (list->kernel && !sweep->options.no_timing && !sweep->settings.given.timing_only)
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
