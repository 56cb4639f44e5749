/* A sweep from start to end. */
#include "command/sweep/sweep.h"

#include "base/clock.h"
#include "command/sweep/explain.h"
#include "command/sweep/finals.h"
#include "command/sweep/rows.h"
#include "command/sweep/screen.h"
#include "command/sweep/survey.h"
#include "model/rank.h"

static void start_search(struct sweep *sweep)
{
    const clroof_sweep_options *given = &sweep->settings.given;
    double all = fmin((double)sweep->space.size, sweep->result->sweep->configurations);
    uint64_t limit = given->limit;
    uint64_t share = (uint64_t)ceil(fmin(1, sweep->settings.fraction) * all);
    if (share && (!limit || share < limit))
        limit = share;
    /* The limit is the whole sweep's, and the shards take configurations in turn. */
    uint64_t own = (limit + given->shard_count - given->shard) / given->shard_count;
    sweep->search = (struct search){ .space = &sweep->space,
                                     .strategy = sweep->settings.strategy,
                                     .seed = given->seed,
                                     .limit = limit ? own : UINT64_MAX,
                                     .shard = given->shard - 1,
                                     .shard_count = given->shard_count };
    search_start(&sweep->search);
}

static void note_doubts(struct sweep *sweep)
{
    string_list *notes = &sweep->result->notes;
    size_t right = 0, wrong = 0;
    bool noisy = false;
    LIST_EACH (kernel, &sweep->result->kernels) {
        right += kernel->status == STATUS_OK;
        wrong += kernel->status == STATUS_WRONG_OUTPUT;
        noisy |= kernel->row.timed == ROW_TIMED_TOGETHER && kernel->time.spread > 0.1;
    }
    if (noisy)
        list_printf(sweep->arena, notes,
                    "The times are unsteady, so ranks rest on each row's fastest samples.");
    if (wrong && wrong >= right && !settings_name_reference(&sweep->settings))
        list_printf(sweep->arena, notes,
                    "Many rows disagree with the first configuration, which may itself be the "
                    "wrong one: name a reference with --reference or --expect. If a parameter "
                    "is meant to change the output, name it with --problem.");
    LIST_EACH (name, &sweep->result->sweep->unused)
        list_printf(sweep->arena, notes, "Neither the source nor the launch uses %s.", *name);
    const char *doubt = timer_doubt(sweep->runner.device);
    if (doubt)
        list_printf(sweep->arena, notes, "Times are by the host's clock: %s.", doubt);
}

static bool run_stages(struct sweep *sweep, const clroof_sweep_options *given, clroof_error *error)
{
    const json_t *contents = launch_contents(sweep->launch);
    if (!settings_read(&sweep->settings, given, contents, error) ||
        !space_init(&sweep->space, contents, error))
        return false;
    sweep->runner.device = device_open(&sweep->options, error);
    if (!sweep->runner.device || !sweep_survey(sweep, error))
        return false;
    sweep->result->device =
        RECORD_COPY(sweep->arena, device_facts, device_facts(sweep->runner.device));
    start_search(sweep);
    if (!rows_resume(sweep, error) || !sweep_screen(sweep, error))
        return false;
    sweep_finals(sweep);
    sweep_explain(sweep);
    note_doubts(sweep);
    rank_rows(sweep->result);
    return true;
}

clroof_result *clroof_sweep(const clroof_launch *launch, const clroof_sweep_options *settings,
                            const clroof_options *options, clroof_error *error)
{
    clroof_result *result = result_new(MADE_BY_SWEEP);
    struct sweep sweep = { .launch = launch,
                           .options = options ? *options : (clroof_options){ 0 },
                           .started = clock_now(),
                           .result = result,
                           .arena = &result->arena,
                           .places =
                               g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL) };
    bool finished = run_stages(&sweep, settings, error);
    journal_close(&sweep.journal, finished || result->kernels.count == 0);
    runner_close(&sweep.runner);
    search_free(&sweep.search);
    json_decref(sweep.settings.expect);
    g_hash_table_unref(sweep.places);
    if (!finished)
        g_clear_pointer(&result, clroof_result_free);
    return result;
}
