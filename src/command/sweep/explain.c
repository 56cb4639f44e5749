/* Analysing the best rows, so that the table shows why they win. */
#include <stdlib.h>

#include "base/progress.h"
#include "command/analyze/analyze.h"
#include "command/sweep/rank.h"
#include "command/sweep/sweep.h"
#include "device/roof/roof.h"

enum { SMALL_SWEEP = 16, DEFAULT_TOP = 3 };

/* The row keeps the time by which it was ranked. */
static void adopt(json_t *row, json_t *entry)
{
    json_t *time = json_incref(get(row, "time")), *how = json_incref(get(row, "timed"));
    json_object_del(entry, "params");
    json_object_update(row, entry);
    put_flag(row, "analysed", true);
    row_set_time(row, time, json_string_value(how));
    json_decref(how);
}

static json_t *analyse(struct sweep *sweep, const struct standing *standing)
{
    struct runner *runner = &sweep->runners[0];
    const json_t *roof = get(sweep->root, "roof");
    struct analysis_request request = { .launch = sweep->launch,
                                        .params = get(standing->row, "params"),
                                        .no_what_if = standing->place > 0,
                                        .budget_s = sweep->options.budget_s > 0 ? 0 : 2 };
    return runner_clear(runner) ? analyze_launch_json(runner->device, request, roof, &runner->error) : NULL;
}

static void explain(struct sweep *sweep, const struct standing *standing)
{
    struct runner *runner = &sweep->runners[0];
    json_t *row = standing->row;
    char *label = params_label(get(row, "params"));
    progress(&sweep->options, "analysing %s", label ? label : "");
    json_t *entry = analyse(sweep, standing);
    if (!entry && runner->error.status == CLROOF_DRIVER && runner_refresh(runner))
        entry = analyse(sweep, standing);
    if (entry)
        adopt(row, entry);
    else if (runner->error.status == CLROOF_BOUNDS)
        row_set_failure(row, &runner->error);
    else
        sweep_note(sweep, "%s could not be analysed: %s", label ? label : "",
                   runner->error.message);
    row_save(sweep, row);
    json_decref(entry);
    free(label);
}

static void fetch_roof(struct sweep *sweep)
{
    struct runner *runner = &sweep->runners[0];
    json_t *roof = runner_clear(runner) ? roof_get(runner->device, &runner->error) : NULL;
    put(sweep->root, "roof", roof);
    if (!roof)
        sweep_note(sweep, "The roof is unknown: %s", runner->error.message);
}

bool sweep_explain(struct sweep *sweep, clroof_error *error)
{
    struct standing *list = standings(sweep->root, error);
    if (!list)
        return false;
    size_t top = sweep->settings.given.top;
    if (top == 0)
        top = json_object_size(sweep->rows) <= SMALL_SWEEP || sweep->options.no_timing
                  ? SIZE_MAX
                  : DEFAULT_TOP;
    if (list->row && !sweep->options.no_timing)
        fetch_roof(sweep);
    /* A row that proves to reach out of bounds gives its place to the next. */
    size_t dropped = 0;
    for (struct standing *at = list; at->row; at++) {
        dropped = at->place ? dropped : 0;
        at->place -= dropped;
        if (at->place < top && !get_flag(at->row, "analysed"))
            explain(sweep, at);
        dropped += !row_counts(at->row);
    }
    free(list);
    return true;
}
