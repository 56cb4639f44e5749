/* A sweep from start to end. */
#include "command/sweep/sweep.h"

#include "base/cancel.h"
#include "base/clock.h"
#include "command/analyze/analyze.h"
#include "command/sweep/best.h"
#include "command/sweep/journal.h"
#include "command/sweep/screen.h"
#include "model/rank.h"
#include "run/spirv.h"

enum { MOST_TRIES = 8, MOST_COUNTED = 1 << 22 };

#define TOO_FEW_ALLOWED                                                                            \
    "too few combinations meet the conditions. Narrow the parameters' ranges, give conditions "    \
    "that each name only the first parameters, or allow a longer --time-limit"

/* The first configurations in the space's order, unless those are far to seek. */
static struct search start_scout(const struct sweep *sweep)
{
    const struct search_space *space = &sweep->space;
    const clroof_sweep_options *given = &sweep->tuning.given;
    uint64_t first = space_seek(space, 0, false);
    bool near = first >= space->size || space_allows(space, first);
    struct search scout = { .space = space,
                            .strategy = near ? SEARCH_ALL : sweep->tuning.strategy,
                            .seed = given->seed,
                            .limit = given->limit ? MIN(given->limit, MOST_TRIES) : MOST_TRIES,
                            .shard_count = 1,
                            .deadline = sweep_deadline(sweep),
                            .options = &sweep->options };
    search_start(&scout);
    return scout;
}

/* Leaves `first` zeroed if the first few configurations do not build; their rows will say why. */
static bool compile_first(struct sweep *sweep, struct search *scout, struct run *first,
                          clroof_error *error)
{
    struct runner *runner = &sweep->runner;
    for (uint64_t index; search_next(scout, &index);) {
        g_autoptr(clroof_launch) launch = space_launch(&sweep->space, index);
        struct run_request request = { launch, .builds = &runner->builds };
        if (run_build(first, runner->device, &request, error))
            return true;
        run_close(first);
        if (error->status == CLROOF_INPUT || !runner_clear(runner))
            return false;
        if (sweep_is_overdue(sweep))
            break;
    }
    return scout->allowed ||
           fail(error, CLROOF_INPUT, "%s",
                scout->gave_up ? "no configuration was found in time, as " TOO_FEW_ALLOWED
                               : "no combination of the parameters meets the conditions");
}

static bool assign_roles(struct sweep *sweep, const struct program *program, clroof_error *error)
{
    struct run first = { 0 };
    struct search scout = start_scout(sweep);
    bool compiled = compile_first(sweep, &scout, &first, error);
    search_free(&scout);
    if (!compiled)
        return false;
    const char *name = first.device ? first.signature.title : program->kernel;
    sweep->kernel = arena_keep(sweep->arena,
                               name ? g_strdup(name) : g_path_get_basename(program->files[0].path));
    bool found = space_find_problem(&sweep->space, sweep->tuning.given.problem,
                                    first.device ? &first.signature : NULL, error);
    spirv_note_stand_in(&first, &sweep->result->notes, &sweep->result->arena);
    run_close(&first);
    return found;
}

/* Counting may take a quarter of a time limit, unless the other limit depends on it. */
static double count_allowed(const struct sweep *sweep)
{
    const struct search_space *space = &sweep->space;
    if (!space->conditions.count)
        return (double)space->size;
    if (space->size > MOST_COUNTED)
        return NAN;
    double count = 0, limit = sweep->tuning.given.time_limit_s;
    double until =
        limit > 0 && sweep->tuning.fraction == 0 ? clock_now() + fmax(0.5, limit / 4) : INFINITY;
    for (uint64_t i = space_seek(space, 0, false); i < space->size;
         i = space_next(space, i, false)) {
        if (clock_now() > until)
            return NAN;
        count += space_allows(space, i);
    }
    return count;
}

static const char *reference_phrase(const struct tuning *tuning, struct arena *arena)
{
    if (tuning->given.no_check)
        return NULL;
    if (tuning->given.reference)
        return arena_keep(arena, g_path_get_basename(tuning->given.reference));
    return tuning->names_reference ? "the expected data" : "the first configuration that runs";
}

static void describe(struct sweep *sweep, const struct program *program)
{
    const struct search_space *space = &sweep->space;
    const clroof_sweep_options *given = &sweep->tuning.given;
    struct arena *arena = sweep->arena;
    struct sweep_summary *summary = sweep->result->sweep = RECORD_NEW(arena, sweep_summary);
    for (const struct axis *axis = space->axes; axis < space->axes + space->axis_count; axis++) {
        LIST_ADD(arena, &summary->params, { axis->name, axis->values });
        if (axis->sets_problem)
            LIST_ADD(arena, &summary->problem, axis->name);
        else if (axis->values.count > 1 && !axis->in_launch && !program_sees(program, axis->name))
            LIST_ADD(arena, &summary->unused, axis->name);
        if (axis->values.count > 1 && program_overrides(program, axis->name))
            list_printf(arena, &sweep->result->notes,
                        "The source has its own `#define %s`, which would override the parameter; "
                        "put that inside `#ifndef %s`.",
                        axis->name, axis->name);
    }
    summary->where = space->conditions;
    summary->configurations = count_allowed(sweep);
    summary->search = arena_string(arena, given->search);
    summary->reference = reference_phrase(&sweep->tuning, arena);
    LIST_ADD(arena, &summary->shards, given->shard);
    summary->shard_count = given->shard_count;
    summary->id = sweep_identity(sweep, program);
}

/* Finds the kernel's name and each parameter's role, and writes the result's summary. */
static bool survey(struct sweep *sweep, clroof_error *error)
{
    struct program program;
    bool known =
        program_load(&program, sweep->launch, error) && assign_roles(sweep, &program, error);
    if (known)
        describe(sweep, &program);
    program_free(&program);
    if (known && sweep->result->sweep->problem.count && sweep->tuning.strategy == SEARCH_LOCAL)
        return fail(error, CLROOF_INPUT,
                    "a local search takes one problem, but `%s` sets the problem's size; give it "
                    "one value, or say --problem none",
                    sweep->result->sweep->problem.items[0]);
    return known;
}

static void start_search(struct sweep *sweep)
{
    const clroof_sweep_options *given = &sweep->tuning.given;
    double all = fmin((double)sweep->space.size, sweep->result->sweep->configurations);
    uint64_t limit = given->limit;
    uint64_t share = (uint64_t)ceil(fmin(1, sweep->tuning.fraction) * all);
    if (share && (!limit || share < limit))
        limit = share;
    /* The limit is the whole sweep's, and the shards take configurations in turn. */
    uint64_t own = (limit + given->shard_count - given->shard) / given->shard_count;
    sweep->search = (struct search){ .space = &sweep->space,
                                     .strategy = sweep->tuning.strategy,
                                     .seed = given->seed,
                                     .limit = limit ? own : UINT64_MAX,
                                     .shard = given->shard - 1,
                                     .shard_count = given->shard_count,
                                     .options = &sweep->options };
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
    if (sweep->search.gave_up)
        list_printf(sweep->arena, notes, "The search stopped early, as " TOO_FEW_ALLOWED ".");
    if (sweep->search.walked && sweep->search.strategy != SEARCH_ALL)
        list_printf(sweep->arena, notes,
                    "Random draws seldom met the conditions, so some configurations were taken "
                    "from the start of the space.");
    if (noisy)
        list_printf(sweep->arena, notes,
                    "The times are unsteady, so ranks rest on each row's fastest samples.");
    if (wrong && wrong >= right && !sweep->tuning.names_reference)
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
    if (!tuning_read(&sweep->tuning, given, sweep->launch, error) ||
        !analysis_check_options(&sweep->options, error) ||
        !space_init(&sweep->space, sweep->launch, sweep->arena, error))
        return false;
    sweep->runner.device = device_open(&sweep->options, error);
    if (!sweep->runner.device || !survey(sweep, error))
        return false;
    sweep->result->device =
        RECORD_COPY(sweep->arena, device_facts, device_facts(sweep->runner.device));
    start_search(sweep);
    if (!journal_resume(sweep, error))
        return false;
    sweep->search.deadline = sweep_deadline(sweep);
    if (!sweep_screen(sweep, error))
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
    finished = !cancelled(sweep.options.cancel, error) && finished;
    journal_close(&sweep, finished || result->kernels.count == 0);
    runner_close(&sweep.runner);
    search_free(&sweep.search);
    space_free(&sweep.space);
    tuning_free(&sweep.tuning);
    g_hash_table_unref(sweep.places);
    if (!finished)
        g_clear_pointer(&result, clroof_result_free);
    return result;
}
