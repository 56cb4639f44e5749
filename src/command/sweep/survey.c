#include "command/sweep/survey.h"

#include "base/text.h"
#include "command/sweep/identity.h"
#include "launch/mention.h"

enum { MOST_TRIES = 8, MOST_COUNTED = 1 << 22 };

/* Leaves `first` zeroed if the first few configurations do not build; their rows will say why. */
static bool compile_first(struct sweep *sweep, struct run *first, clroof_error *error)
{
    struct runner *runner = &sweep->runner;
    unsigned tries = 0;
    const struct search_space *space = &sweep->space;
    for (uint64_t i = space_seek(space, 0, false);
         i < space->size && !first->device && tries < MOST_TRIES; i = space_next(space, i, false)) {
        json_auto_t *params = space_params(&sweep->space, i);
        struct run_request request = { sweep->launch, params, .builds = &runner->builds };
        if (!run_build(first, runner->device, &request, error))
            run_close(first);
        tries++;
        if (!first->device && (error->status == CLROOF_INPUT || !runner_clear(runner)))
            return false;
    }
    return tries ||
           fail(error, CLROOF_INPUT, "no combination of the parameters meets the conditions");
}

static const json_t *given_for(const json_t *args, const struct param *param, size_t position)
{
    g_autofree char *alias = g_strdup_printf("arg%zu", position);
    const json_t *given = json_object_get(args, param->name);
    return given                 ? given
           : json_is_array(args) ? json_array_get(args, position)
                                 : json_at(args, alias);
}

static bool data_names(const json_t *args, const struct signature *signature, const char *name)
{
    for (size_t i = 0; i < signature->param_count; i++) {
        const struct param *param = &signature->params[i];
        if ((param->kind == PARAM_VALUE && text_equal(param->name, name)) ||
            (param->kind != PARAM_LOCAL && json_mentions(given_for(args, param, i), name)))
            return true;
    }
    return false;
}

/* The number of work-items, or NAN if there is no plan or the launch sizes a buffer. */
static double items_if_unsized(const struct sweep *sweep, const struct signature *signature,
                               uint64_t index)
{
    clroof_error ignored;
    struct plan plan = { 0 };
    json_auto_t *params = space_params(&sweep->space, index);
    bool made = plan_make(&plan, sweep->launch, params, signature, &ignored);
    double items = made ? (double)range_product(&plan.range, plan.range.global) : NAN;
    for (size_t i = 0; made && i < plan.arg_count; i++)
        if (owns_memory(&plan.args[i]) && plan.args[i].sized)
            items = NAN;
    plan_free(&plan);
    return items;
}

static bool sets_problem(const struct sweep *sweep, const struct axis *axis,
                         const struct run *first)
{
    const json_t *contents = sweep->space.contents, *args = json_at(contents, "args");
    if (axis->length < 2 || json_mentions(json_at(contents, "local"), axis->name))
        return false;
    if (!first->device)
        return json_mentions(args, axis->name);
    if (data_names(args, &first->signature, axis->name))
        return true;
    double rise = get_number(json_array_get(axis->values, axis->length - 1), "") -
                  get_number(axis->values, "0");
    double growth = items_if_unsized(sweep, &first->signature, (axis->length - 1) * axis->stride) -
                    items_if_unsized(sweep, &first->signature, 0);
    return rise * growth > 0;
}

static bool mark_named_problem(struct search_space *space, const char *names, clroof_error *error)
{
    g_auto(GStrv) list = g_strsplit(text_equal(names, "none") ? "" : names, ",", -1);
    for (char **name = list; *name; name++) {
        size_t i = 0;
        while (i < space->axis_count && !text_equal(space->axes[i].name, *name))
            i++;
        if (i < space->axis_count)
            space->axes[i].sets_problem = true;
        else if (**name)
            return fail(error, CLROOF_INPUT, "--problem names `%s`, which is not a parameter",
                        *name);
    }
    return true;
}

static bool is_unused(const struct sweep *sweep, const struct program *program, const char *name)
{
    static const char *const keys[] = { "global", "local", "offset", "args" };
    for (size_t i = 0; i < COUNT(keys); i++)
        if (json_mentions(json_at(sweep->space.contents, keys[i]), name))
            return false;
    return !build_sees(program, sweep->launch, name);
}

static double count_allowed(const struct search_space *space)
{
    if (!json_array_size(json_at(space->contents, "where")))
        return (double)space->size;
    if (space->size > MOST_COUNTED)
        return NAN;
    double count = 0;
    for (uint64_t i = space_seek(space, 0, false); i < space->size; i = space_next(space, i, false))
        count++;
    return count;
}

static const char *reference_phrase(const struct settings *settings, struct arena *arena)
{
    if (settings->given.no_check)
        return NULL;
    if (settings->given.reference)
        return arena_keep(arena, g_path_get_basename(settings->given.reference));
    return json_object_size(settings->expect) ? "the expected data"
                                              : "the first configuration that runs";
}

static literal_list literals_of(struct arena *arena, const json_t *values)
{
    literal_list list = { 0 };
    for (size_t i = 0; i < json_array_size(values); i++)
        LIST_ADD(arena, &list, literal_of(arena, json_array_get(values, i)));
    return list;
}

static void describe(struct sweep *sweep, const struct program *program)
{
    const struct search_space *space = &sweep->space;
    const clroof_sweep_options *given = &sweep->settings.given;
    struct arena *arena = sweep->arena;
    struct sweep_summary *summary = sweep->result->sweep = RECORD_NEW(arena, sweep_summary);
    for (const struct axis *axis = space->axes; axis < space->axes + space->axis_count; axis++) {
        const char *name = arena_string(arena, axis->name);
        LIST_ADD(arena, &summary->params, { name, literals_of(arena, axis->values) });
        if (axis->sets_problem)
            LIST_ADD(arena, &summary->problem, name);
        else if (axis->length > 1 && is_unused(sweep, program, name))
            LIST_ADD(arena, &summary->unused, name);
    }
    summary->where = literals_of(arena, json_at(space->contents, "where"));
    summary->configurations = count_allowed(space);
    summary->search = arena_string(arena, given->search);
    summary->reference = reference_phrase(&sweep->settings, arena);
    LIST_ADD(arena, &summary->shards, given->shard);
    summary->shard_count = given->shard_count;
    summary->id = sweep_identity(sweep, program);
}

static bool assign_roles(struct sweep *sweep, const struct program *program, clroof_error *error)
{
    struct run first = { 0 };
    if (!compile_first(sweep, &first, error))
        return false;
    const char *name = first.device ? first.signature.kernel : program->kernel;
    const char *named = sweep->settings.given.problem;
    sweep->kernel = arena_keep(sweep->arena,
                               name ? g_strdup(name) : g_path_get_basename(program->files[0].path));
    for (size_t i = 0; !named && i < sweep->space.axis_count; i++)
        sweep->space.axes[i].sets_problem = sets_problem(sweep, &sweep->space.axes[i], &first);
    run_close(&first);
    return !named || mark_named_problem(&sweep->space, named, error);
}

bool sweep_survey(struct sweep *sweep, clroof_error *error)
{
    struct program program;
    json_auto_t *params = space_params(&sweep->space, 0);
    bool known = program_load(&program, sweep->launch, params, error) &&
                 assign_roles(sweep, &program, error);
    if (known)
        describe(sweep, &program);
    program_free(&program);
    if (known && sweep->result->sweep->problem.count && sweep->settings.strategy == SEARCH_LOCAL)
        return fail(error, CLROOF_INPUT,
                    "a local search takes one problem, but `%s` sets the problem's size; give it "
                    "one value, or say --problem none",
                    sweep->result->sweep->problem.items[0]);
    return known;
}
