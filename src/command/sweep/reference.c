/* The outputs that a problem's configurations must match. Every shard and every resumed run finds
 * the same ones, because it looks through the space from the start. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/progress.h"
#include "command/sweep/sweep.h"

enum { MOST_FAILURES = 64 };

static struct outputs *run_loaded(struct runner *runner)
{
    return runner_launch(runner) ? outputs_save(&runner->run->arguments, &runner->error) : NULL;
}

static struct outputs *from_configuration(struct sweep *sweep, const json_t *params)
{
    struct runner *runner = &sweep->runners[0];
    struct outputs *outputs =
        runner_load(runner, sweep->launch, params, NULL) ? run_loaded(runner) : NULL;
    if (outputs || !runner_may_be_spoilt(runner))
        return outputs;
    return runner_refresh(runner) && runner_load(runner, sweep->launch, params, NULL)
               ? run_loaded(runner)
               : NULL;
}

static bool names_file(const char *reference)
{
    return ends_with(reference, ".json") || ends_with(reference, ".sim");
}

/* The sweep's launch without the arguments that the reference kernel does not take. */
static clroof_launch *fitted_launch(const clroof_launch *launch, const struct signature *signature,
                                    clroof_error *error)
{
    json_t *contents = json_deep_copy(launch_contents(launch)), *args = json_object();
    for (size_t i = 0; i < signature->param_count; i++) {
        const char *name = signature->params[i].name;
        json_object_set(args, name, json_object_get(get(contents, "args"), name));
    }
    if (json_object_size(args))
        json_object_set(contents, "args", args);
    clroof_launch *fitted = launch_from_json(contents, ".", error);
    json_decref(args);
    json_decref(contents);
    return fitted;
}

static struct outputs *from_kernel(struct sweep *sweep, const json_t *params)
{
    struct runner *runner = &sweep->runners[0];
    clroof_error *error = &runner->error;
    clroof_launch *launch = launch_from_json(sweep->space.contents, ".", error), *fitted = NULL;
    struct run run = { 0 };
    struct run_request request = { launch, params, .builds = &runner->builds };
    if (launch && clroof_launch_set(launch, "kernel", sweep->settings.given.reference, error) &&
        run_build(&run, runner->device, &request, error))
        fitted = fitted_launch(launch, &run.signature, error);
    run_close(&run);
    struct outputs *outputs =
        fitted && runner_load(runner, fitted, params, NULL) ? run_loaded(runner) : NULL;
    clroof_launch_free(fitted);
    clroof_launch_free(launch);
    return outputs;
}

/* The other launch sees only the parameters that set the problem. */
static struct outputs *from_launch(struct sweep *sweep, const json_t *params)
{
    struct runner *runner = &sweep->runners[0];
    clroof_launch *launch = clroof_launch_open(sweep->settings.given.reference, &runner->error);
    json_t *problem = json_object(), *name;
    size_t i;
    json_array_foreach (get(sweep->root, "sweep.problem"), i, name)
        json_object_set(problem, get_string(name, ""), get(params, get_string(name, "")));
    bool loaded =
        launch && runner_load(runner, launch, json_object_size(problem) ? problem : NULL, NULL);
    json_decref(problem);
    clroof_launch_free(launch);
    return loaded ? run_loaded(runner) : NULL;
}

/* Gives a buffer the expected contents in `launch`, and puts its given size, if any, in `sizes`. */
static bool expect_in(clroof_launch *launch, const struct plan *plan, const char *name,
                      const json_t *contents, json_t *sizes, clroof_error *error)
{
    size_t i = 0;
    while (i < plan->arg_count && !same(plan->args[i].param->name, name) &&
           !(starts_with(name, "arg") && same(name + 3, index_key(i).s)))
        i++;
    if (i == plan->arg_count || !owns_memory(&plan->args[i]))
        return fail(error, CLROOF_INPUT, "the kernel has no buffer `%s` to check", name);
    const struct plan_arg *arg = &plan->args[i];
    json_t *spelling = json_deep_copy(contents);
    if (arg->param->kind != PARAM_IMAGE && !get(spelling, "file") && !get(spelling, "values"))
        put_integer(spelling, "bytes", (int64_t)arg->bytes);
    if (arg->param->kind != PARAM_IMAGE && !get(spelling, "type") && arg->layout.field_count == 1)
        put_string(spelling, "type", scalar_name(arg->layout.fields[0].scalar));
    put_number(sizes, arg->param->name, arg->sized ? (double)arg->bytes : NAN);
    char *json = json_dumps(spelling, JSON_ENCODE_ANY);
    char *setting = json ? string_printf("%s=%s", name, json) : NULL;
    bool set = setting ? clroof_launch_set(launch, "arg", setting, error) : fail_memory(error);
    free(setting);
    free(json);
    json_decref(spelling);
    return set;
}

static bool check_sizes(const struct plan *plan, const json_t *sizes, clroof_error *error)
{
    for (size_t i = 0; i < plan->arg_count; i++) {
        const char *name = plan->args[i].param->name;
        double bytes = (double)plan->args[i].bytes, wanted = get_number(sizes, name);
        if (bytes < wanted || bytes > wanted)
            return fail(error, CLROOF_INPUT,
                        "the expected `%s` has %.0f bytes, and the buffer has %.0f", name, bytes,
                        wanted);
    }
    return true;
}

static struct outputs *from_data(struct sweep *sweep, const json_t *params)
{
    struct runner *runner = &sweep->runners[0];
    clroof_error *error = &runner->error;
    clroof_launch *launch = launch_from_json(sweep->space.contents, ".", error);
    bool ready = launch && runner_load(runner, sweep->launch, params, NULL);
    json_t *sizes = json_object(), *contents;
    const char *name;
    json_object_foreach (sweep->settings.expect, name, contents)
        ready = ready && expect_in(launch, &runner->run->plan, name, contents, sizes, error);
    struct plan plan = { 0 };
    ready = ready && plan_make(&plan, launch, params, &runner->run->signature, error) &&
            check_sizes(&plan, sizes, error);
    g_autofree bool *wanted = g_new(bool, plan.arg_count);
    for (size_t i = 0; ready && i < plan.arg_count; i++)
        wanted[i] = json_object_get(sizes, plan.args[i].param->name);
    struct outputs *outputs = ready ? outputs_of_plan(&plan, wanted, error) : NULL;
    plan_free(&plan);
    json_decref(sizes);
    clroof_launch_free(launch);
    return outputs;
}

static bool is_known_to_fail(const struct sweep *sweep, uint64_t index)
{
    const char *status = get_string(json_object_get(sweep->rows, index_key(index).s), "status");
    return json_object_get(sweep->failures, index_key(index).s) ||
           has_word("compile runtime timeout", status);
}

static bool first_that_runs(struct sweep *sweep, uint64_t index, struct outputs **outputs,
                            clroof_error *error)
{
    const struct search_space *space = &sweep->space;
    struct runner *runner = &sweep->runners[0];
    for (unsigned failures = 0; index < space->size; index = space_next(space, index, true)) {
        if (is_known_to_fail(sweep, index))
            continue;
        json_t *row = row_new(sweep, index);
        put(sweep->failures, index_key(index).s, row);
        *outputs = from_configuration(sweep, get(row, "params"));
        if (*outputs || runner->error.status == CLROOF_SYSTEM) {
            json_object_del(sweep->failures, index_key(index).s);
            return *outputs || fail(error, CLROOF_SYSTEM, "%s", runner->error.message);
        }
        row_set_failure(row, &runner->error);
        if (++failures == MOST_FAILURES)
            return fail(error, runner->error.status,
                        "none of the first %d configurations runs; mend the kernel, or leave them "
                        "out with --where. The last said: %s",
                        MOST_FAILURES, runner->error.message);
    }
    return true;
}

/* A reference needs some configuration's macros and sizes, and the first may not do. */
static bool named_reference(struct sweep *sweep, uint64_t index, struct outputs **outputs,
                            clroof_error *error)
{
    const struct search_space *space = &sweep->space;
    const char *reference = sweep->settings.given.reference;
    struct runner *runner = &sweep->runners[0];
    bool file = reference && names_file(reference);
    for (unsigned tries = 0; index < space->size && tries < (file ? 1 : 8);
         index = space_next(space, index, true)) {
        json_t *params = space_params(space, index);
        if (runner_clear(runner))
            *outputs = (file ? from_launch : reference ? from_kernel : from_data)(sweep, params);
        json_decref(params);
        /* Its arguments may look like the sweep's own and hold other data. */
        if (*outputs)
            return runner_clear(runner) ||
                   fail(error, runner->error.status, "%s", runner->error.message);
        if (tries++ == 0)
            error_set(error, runner->error.status, "no reference: %s", runner->error.message);
        if (runner->error.status == CLROOF_TIMEOUT)
            break;
    }
    return false;
}

bool reference_for(struct sweep *sweep, uint64_t index, const struct outputs **outputs,
                   clroof_error *error)
{
    const struct settings *settings = &sweep->settings;
    uint64_t problem = space_problem(&sweep->space, index);
    *outputs = NULL;
    if (settings->given.no_check)
        return true;
    for (size_t i = 0; i < sweep->reference_count; i++)
        if (sweep->references[i].problem == problem) {
            *outputs = sweep->references[i].outputs;
            return true;
        }
    progress(&sweep->options, "running the reference");
    struct outputs *found = NULL;
    bool named = settings->given.reference || json_object_size(settings->expect);
    if (!(named ? named_reference
                : first_that_runs)(sweep, space_seek(&sweep->space, problem, true), &found, error))
        return false;
    sweep->references[sweep->reference_count++] = (struct reference){ problem, found };
    *outputs = found;
    return true;
}

void references_trim(struct sweep *sweep, size_t most)
{
    while (sweep->reference_count > most)
        outputs_free(sweep->references[--sweep->reference_count].outputs);
}
