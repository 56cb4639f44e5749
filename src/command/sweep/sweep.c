/* A sweep from start to end. */
#include "command/sweep/sweep.h"

#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/digest.h"
#include "clroof/analyze.h"
#include "command/sweep/rank.h"
#include "result/result.h"

static void start_search(struct sweep *sweep)
{
    const clroof_sweep_options *given = &sweep->settings.given;
    double all = fmin((double)sweep->space.size, get_number(sweep->root, "sweep.configurations"));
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
}

/* Rows that timed out under one time-out say nothing of another, so it counts too. */
static uint64_t run_digest(const struct sweep *sweep)
{
    static const char *const keys[] = { "sweep.id",    "sweep.shards",    "sweep.shard_count",
                                        "device.name", "device.platform", "device.driver" };
    uint64_t digest = digest_string(DIGEST_START, clroof_version());
    for (size_t i = 0; i < COUNT(keys); i++)
        digest = digest_json(digest, get(sweep->root, keys[i]));
    return digest_bytes(digest, &sweep->options.timeout_s, sizeof sweep->options.timeout_s);
}

static bool resume(struct sweep *sweep, clroof_error *error)
{
    json_t *saved = json_array(), *row;
    bool opened =
        journal_open(&sweep->journal, run_digest(sweep), sweep->settings.given.fresh, saved, error);
    double elapsed_s = 0;
    size_t i;
    json_array_foreach (saved, i, row) {
        row_keep(sweep, row);
        elapsed_s = fmax(elapsed_s, get_number(row, "elapsed_s"));
    }
    json_decref(saved);
    sweep->started -= elapsed_s;
    put_integer(get(sweep->root, "sweep"), "resumed", (int64_t)json_object_size(sweep->rows));
    if (!opened && error->status == CLROOF_SYSTEM)
        sweep_note(sweep, "This run could not have been resumed: %s.", error->message);
    return opened || error->status == CLROOF_SYSTEM;
}

static void note_doubts(struct sweep *sweep)
{
    size_t i, right = 0, wrong = 0;
    bool noisy = false;
    json_t *item;
    json_array_foreach (get(sweep->root, "kernels"), i, item) {
        right += row_counts(item);
        noisy |=
            same(get_string(item, "timed"), "together") && get_number(item, "time.spread") > 0.1;
        wrong += same(get_string(item, "status"), "wrong-output");
    }
    if (noisy)
        sweep_note(sweep, "The times are unsteady, so ranks rest on each row's fastest samples.");
    const struct settings *settings = &sweep->settings;
    if (wrong && wrong >= right && !settings->given.reference &&
        !json_object_size(settings->expect))
        sweep_note(sweep,
                   "Many rows disagree with the first configuration, which may itself be the "
                   "wrong one: name a reference with --reference or --expect. If a parameter "
                   "is meant to change the output, name it with --problem.");
    json_array_foreach (get(sweep->root, "sweep.unused"), i, item)
        sweep_note(sweep, "Neither the source nor the launch uses %s.", get_string(item, ""));
    if (timer_doubt(sweep->runners[0].device))
        sweep_note(sweep, "Times are by the host's clock: %s.",
                   timer_doubt(sweep->runners[0].device));
}

static bool run(struct sweep *sweep, const clroof_sweep_options *given, clroof_error *error)
{
    const json_t *contents = launch_contents(sweep->launch);
    if (!settings_read(&sweep->settings, given, contents, error) ||
        !space_init(&sweep->space, contents, error))
        return false;
    struct device *device = device_open(&sweep->options, error);
    if (!device)
        return false;
    sweep->runners[sweep->runner_count++].device = device;
    sweep->root = result_start("sweep", device_facts_json(device));
    put_list(sweep->root, "notes");
    if (!sweep_survey(sweep, error))
        return false;
    start_search(sweep);
    if (!resume(sweep, error) || !sweep_screen(sweep, error) || !sweep_finals(sweep, error) ||
        !(sweep->settings.given.timing_only || sweep_explain(sweep, error)))
        return false;
    note_doubts(sweep);
    return rank_rows(sweep->root, error);
}

clroof_result *clroof_sweep(const clroof_launch *launch, const clroof_sweep_options *settings,
                            const clroof_options *options, clroof_error *error)
{
    struct sweep *sweep = calloc(1, sizeof *sweep);
    if (!sweep) {
        fail_memory(error);
        return NULL;
    }
    sweep->launch = launch;
    sweep->options = options ? *options : (clroof_options){ 0 };
    sweep->rows = json_object();
    sweep->failures = json_object();
    sweep->fastest = json_object();
    sweep->started = clock_now();
    clroof_result *result =
        run(sweep, settings, error) ? result_wrap(json_incref(sweep->root), error) : NULL;
    journal_close(&sweep->journal, result || json_object_size(sweep->rows) == 0);
    if (sweep->runner_count)
        runner_close(&sweep->runners[0]);
    search_free(&sweep->search);
    json_decref(sweep->settings.expect);
    json_decref(sweep->root);
    json_decref(sweep->rows);
    json_decref(sweep->failures);
    json_decref(sweep->fastest);
    free(sweep->kernel);
    free(sweep);
    return result;
}
