/* What is settled before any row: the kernel's name, each parameter's role, and the digest that
 * tells this sweep from others. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/digest.h"
#include "base/file.h"
#include "command/sweep/sweep.h"
#include "launch/mention.h"

enum { MOST_TRIES = 8, MOST_COUNTED = 1 << 22 };

/* Leaves `first` zeroed if the first few configurations do not build; their rows will say why. */
static bool compile_first(struct sweep *sweep, struct run *first, clroof_error *error)
{
    struct runner *runner = &sweep->runners[0];
    unsigned tries = 0;
    const struct search_space *space = &sweep->space;
    for (uint64_t i = space_seek(space, 0, false);
         i < space->size && !first->device && tries < MOST_TRIES; i = space_next(space, i, false)) {
        json_t *params = space_params(&sweep->space, i);
        struct run_request request = { sweep->launch, params, .builds = &runner->builds };
        if (!run_build(first, runner->device, &request, error))
            run_close(first);
        json_decref(params);
        tries++;
        if (!first->device && (error->status == CLROOF_INPUT || !runner_clear(runner)))
            return false;
    }
    return tries ||
           fail(error, CLROOF_INPUT, "no combination of the parameters meets the conditions");
}

static const json_t *given_for(const json_t *args, const struct param *param, size_t position)
{
    char alias[32];
    snprintf(alias, sizeof alias, "arg%zu", position);
    const json_t *given = json_object_get(args, param->name);
    return given ? given : json_is_array(args) ? json_array_get(args, position) : get(args, alias);
}

static bool data_names(const json_t *args, const struct signature *signature, const char *name)
{
    for (size_t i = 0; i < signature->param_count; i++) {
        const struct param *param = &signature->params[i];
        if ((param->kind == PARAM_VALUE && same(param->name, name)) ||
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
    json_t *params = space_params(&sweep->space, index);
    bool made = plan_make(&plan, sweep->launch, params, signature, &ignored);
    double items = made ? (double)range_product(&plan.range, plan.range.global) : NAN;
    for (size_t i = 0; made && i < plan.arg_count; i++)
        if (owns_memory(&plan.args[i]) && plan.args[i].sized)
            items = NAN;
    plan_free(&plan);
    json_decref(params);
    return items;
}

static bool sets_problem(const struct sweep *sweep, const struct axis *axis,
                         const struct run *first)
{
    const json_t *contents = sweep->space.contents, *args = get(contents, "args");
    if (axis->length < 2 || json_mentions(get(contents, "local"), axis->name))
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
    for (const char *at = same(names, "none") ? "" : names; *at; at += *at == ',') {
        size_t length = strcspn(at, ","), i = 0;
        while (i < space->axis_count &&
               (strncmp(space->axes[i].name, at, length) != 0 || space->axes[i].name[length]))
            i++;
        if (i == space->axis_count)
            return fail(error, CLROOF_INPUT, "--problem names `%.*s`, which is not a parameter",
                        (int)length, at);
        space->axes[i].sets_problem = true;
        at += length;
    }
    return true;
}

static bool is_unused(const struct sweep *sweep, const struct program *program, const char *name)
{
    static const char *const keys[] = { "global", "local", "offset", "args" };
    for (size_t i = 0; i < COUNT(keys); i++)
        if (json_mentions(get(sweep->space.contents, keys[i]), name))
            return false;
    return !build_sees(program, sweep->launch, name);
}

/* Paths are left out, so that shards may run from different folders. */
static json_t *identity(const struct sweep *sweep, const struct program *program)
{
    const struct settings *settings = &sweep->settings;
    json_t *launch = json_copy((json_t *)sweep->space.contents);
    json_object_del(launch, "source");
    json_object_del(launch, "include");
    json_object_del(launch, "sweep");
    if (settings->given.reference)
        put_string(launch, "file", settings->given.reference);
    uint64_t digest = digest_json(digest_json(DIGEST_START, launch), settings->expect);
    json_decref(launch);
    for (size_t i = 0; i < program->file_count; i++)
        digest = digest_string(digest, program->files[i].text);
    digest = digest_json(digest, get(sweep->root, "sweep.problem"));
    digest = digest_string(digest, get_string(sweep->root, "sweep.reference"));
    digest = digest_string(digest, sweep->options.model);
    const uint64_t choices[] = { settings->strategy, settings->given.seed, sweep->options.cold,
                                 sweep->options.no_timing };
    digest = digest_bytes(digest, choices, sizeof choices);
    digest = digest_bytes(digest, &settings->tolerance, sizeof settings->tolerance);
    return json_sprintf("%016" PRIx64, digest);
}

static json_t *count_allowed(const struct search_space *space)
{
    if (!json_array_size(get(space->contents, "where")))
        return json_integer((json_int_t)space->size);
    json_int_t count = 0;
    if (space->size > MOST_COUNTED)
        return NULL;
    for (uint64_t i = space_seek(space, 0, false); i < space->size; i = space_next(space, i, false))
        count++;
    return json_integer(count);
}

static json_t *reference_phrase(const struct settings *settings)
{
    if (settings->given.no_check)
        return NULL;
    if (settings->given.reference)
        return json_text(path_name(settings->given.reference));
    return json_string(json_object_size(settings->expect) ? "the expected data"
                                                          : "the first configuration that runs");
}

static void describe(struct sweep *sweep, const struct program *program)
{
    const struct search_space *space = &sweep->space;
    const clroof_sweep_options *given = &sweep->settings.given;
    json_t *about = put_object(sweep->root, "sweep");
    put(about, "params", json_deep_copy(get(space->contents, "params")));
    json_array_extend(put_list(about, "where"), get(space->contents, "where"));
    put(about, "configurations", count_allowed(space));
    json_t *problem = put_list(about, "problem"), *unused = put_list(about, "unused");
    for (size_t i = 0; i < space->axis_count; i++) {
        if (space->axes[i].sets_problem)
            json_array_append_new(problem, json_text(space->axes[i].name));
        else if (space->axes[i].length > 1 && is_unused(sweep, program, space->axes[i].name))
            json_array_append_new(unused, json_text(space->axes[i].name));
    }
    put_string(about, "search", given->search);
    put(about, "reference", reference_phrase(&sweep->settings));
    json_array_append_new(put_list(about, "shards"), json_integer(given->shard));
    put_integer(about, "shard_count", given->shard_count);
    put(about, "id", identity(sweep, program));
}

static bool assign_roles(struct sweep *sweep, const struct program *program, clroof_error *error)
{
    struct run first = { 0 };
    if (!compile_first(sweep, &first, error))
        return false;
    const char *name = first.device ? first.signature.kernel : program->kernel;
    const char *named = sweep->settings.given.problem;
    sweep->kernel = strdup(name ? name : path_name(program->files[0].path));
    for (size_t i = 0; !named && i < sweep->space.axis_count; i++)
        sweep->space.axes[i].sets_problem = sets_problem(sweep, &sweep->space.axes[i], &first);
    run_close(&first);
    if (!sweep->kernel)
        return fail_memory(error);
    return !named || mark_named_problem(&sweep->space, named, error);
}

bool sweep_survey(struct sweep *sweep, clroof_error *error)
{
    struct program program = { 0 };
    json_t *params = space_params(&sweep->space, 0);
    bool known = program_load(&program, sweep->launch, params, error) &&
                 assign_roles(sweep, &program, error);
    if (known)
        describe(sweep, &program);
    program_free(&program);
    json_decref(params);
    const char *problem = get_string(sweep->root, "sweep.problem.0");
    if (known && *problem && sweep->settings.strategy == SEARCH_LOCAL)
        return fail(error, CLROOF_INPUT,
                    "a local search takes one problem, but `%s` sets the problem's size; give it "
                    "one value, or say --problem none",
                    problem);
    return known;
}
