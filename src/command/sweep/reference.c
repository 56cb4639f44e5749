#include "command/sweep/reference.h"

#include <inttypes.h>

#include "base/progress.h"
#include "base/text.h"
#include "command/sweep/rows.h"

enum { MOST_FAILURES = 64 };

static struct outputs *outputs_from(struct runner *runner, const clroof_launch *launch,
                                    const json_t *params)
{
    return runner_load(runner, launch, params, NULL) && runner_launch(runner)
               ? outputs_save(&runner->run->arguments, &runner->error)
               : NULL;
}

static struct outputs *from_configuration(struct sweep *sweep, uint64_t index)
{
    struct runner *runner = &sweep->runner;
    json_auto_t *params = space_params(&sweep->space, index);
    struct outputs *outputs = outputs_from(runner, sweep->launch, params);
    bool again = !outputs && runner_may_be_spoilt(runner) && runner_refresh(runner);
    return again ? outputs_from(runner, sweep->launch, params) : outputs;
}

static bool names_file(const char *reference)
{
    return g_str_has_suffix(reference, ".json") || g_str_has_suffix(reference, ".sim");
}

/* The sweep's launch without the arguments that the reference kernel does not take. */
static clroof_launch *fitted_launch(const clroof_launch *launch, const struct signature *signature,
                                    clroof_error *error)
{
    json_auto_t *contents = json_deep_copy(launch_contents(launch));
    json_auto_t *args = json_object();
    for (size_t i = 0; i < signature->param_count; i++) {
        const char *name = signature->params[i].name;
        json_object_set(args, name, json_object_get(json_at(contents, "args"), name));
    }
    if (json_object_size(args))
        json_object_set(contents, "args", args);
    return launch_from_json(contents, ".", error);
}

static struct outputs *from_kernel(struct sweep *sweep, const json_t *params)
{
    struct runner *runner = &sweep->runner;
    clroof_error *error = &runner->error;
    clroof_launch *launch = launch_from_json(sweep->space.contents, ".", error), *fitted = NULL;
    struct run run = { 0 };
    struct run_request request = { launch, params, .builds = &runner->builds };
    if (launch && clroof_launch_set(launch, "kernel", sweep->settings.given.reference, error) &&
        run_build(&run, runner->device, &request, error))
        fitted = fitted_launch(launch, &run.signature, error);
    run_close(&run);
    struct outputs *outputs = fitted ? outputs_from(runner, fitted, params) : NULL;
    clroof_launch_free(fitted);
    clroof_launch_free(launch);
    return outputs;
}

/* The other launch sees only the parameters that set the problem. */
static struct outputs *from_launch(struct sweep *sweep, const json_t *params)
{
    struct runner *runner = &sweep->runner;
    clroof_launch *launch = clroof_launch_open(sweep->settings.given.reference, &runner->error);
    json_auto_t *problem = json_object();
    LIST_EACH (name, &sweep->result->sweep->problem)
        json_object_set(problem, *name, json_object_get(params, *name));
    struct outputs *outputs =
        launch ? outputs_from(runner, launch, json_object_size(problem) ? problem : NULL) : NULL;
    clroof_launch_free(launch);
    return outputs;
}

static bool is_called(const struct plan *plan, size_t position, const char *name)
{
    g_autofree char *alias = g_strdup_printf("arg%zu", position);
    return text_equal(name, plan->args[position].param->name) || text_equal(name, alias);
}

/* Gives a buffer the expected contents in `launch`, and sets its flag in `wanted`. */
static bool expect_in(clroof_launch *launch, const struct plan *plan, const char *name,
                      const json_t *contents, bool *wanted, clroof_error *error)
{
    size_t i = 0;
    while (i < plan->arg_count && !is_called(plan, i, name))
        i++;
    if (i == plan->arg_count || !owns_memory(&plan->args[i]))
        return fail(error, CLROOF_INPUT, "the kernel has no buffer `%s` to check", name);
    const struct plan_arg *arg = &plan->args[i];
    wanted[i] = true;
    json_auto_t *spelling = json_deep_copy(contents);
    if (arg->param->kind != PARAM_IMAGE && !json_at(spelling, "file") &&
        !json_at(spelling, "values"))
        put_integer(spelling, "bytes", (int64_t)arg->bytes);
    if (arg->param->kind != PARAM_IMAGE && !json_at(spelling, "type") &&
        arg->layout.field_count == 1)
        put_string(spelling, "type", scalar_name(arg->layout.fields[0].scalar));
    g_autofree char *json = json_dumps(spelling, JSON_ENCODE_ANY);
    g_autofree char *setting = g_strdup_printf("%s=%s", name, json);
    return clroof_launch_set(launch, "arg", setting, error);
}

static bool check_sizes(const struct plan *expected, const struct plan *own, const bool *wanted,
                        clroof_error *error)
{
    for (size_t i = 0; i < own->arg_count; i++)
        if (wanted[i] && own->args[i].sized && expected->args[i].bytes != own->args[i].bytes)
            return fail(error, CLROOF_INPUT,
                        "the expected `%s` has %" PRIu64 " bytes, and the buffer has %" PRIu64,
                        own->args[i].param->name, expected->args[i].bytes, own->args[i].bytes);
    return true;
}

static struct outputs *from_data(struct sweep *sweep, const json_t *params)
{
    clroof_error *error = &sweep->runner.error;
    if (!runner_load(&sweep->runner, sweep->launch, params, NULL))
        return NULL;
    const struct run *run = sweep->runner.run;
    g_autofree bool *wanted = g_new0(bool, run->plan.arg_count);
    clroof_launch *launch = launch_from_json(sweep->space.contents, ".", error);
    bool ready = launch != NULL;
    const char *name;
    json_t *contents;
    json_object_foreach (sweep->settings.expect, name, contents)
        ready = ready && expect_in(launch, &run->plan, name, contents, wanted, error);
    struct plan plan = { 0 };
    ready = ready && plan_make(&plan, launch, params, &run->signature, error) &&
            check_sizes(&plan, &run->plan, wanted, error);
    struct outputs *outputs = ready ? outputs_of_plan(&plan, wanted, error) : NULL;
    plan_free(&plan);
    clroof_launch_free(launch);
    return outputs;
}

struct kernel_result *references_failure(const struct references *references, uint64_t index)
{
    LIST_EACH (kernel, &references->failures)
        if (kernel->row.index == index)
            return kernel;
    return NULL;
}

static bool is_known_to_fail(const struct references *references, const struct sweep *sweep,
                             uint64_t index)
{
    const struct kernel_result *kernel = row_find(sweep, index);
    return kernel ? kernel->status != STATUS_OK && kernel->status != STATUS_WRONG_OUTPUT
                  : references_failure(references, index) != NULL;
}

static bool first_that_runs(struct references *references, struct sweep *sweep, uint64_t index,
                            struct outputs **outputs, clroof_error *error)
{
    const struct search_space *space = &sweep->space;
    const clroof_error *cause = &sweep->runner.error;
    for (unsigned failures = 0; index < space->size; index = space_next(space, index, true)) {
        if (is_known_to_fail(references, sweep, index))
            continue;
        *outputs = from_configuration(sweep, index);
        if (*outputs || cause->status == CLROOF_SYSTEM)
            return *outputs || fail(error, CLROOF_SYSTEM, "%s", cause->message);
        struct kernel_result *kernel = row_new(sweep, index, sweep->arena);
        row_set_failure(kernel, cause, sweep->arena);
        LIST_ADD(sweep->arena, &references->failures, *kernel);
        if (++failures == MOST_FAILURES)
            return fail(error, cause->status,
                        "none of the first %d configurations runs; mend the kernel, or leave them "
                        "out with --where. The last said: %s",
                        MOST_FAILURES, cause->message);
    }
    return true;
}

/* A reference needs some configuration's macros and sizes, and the first may not do. */
static bool named_reference(struct sweep *sweep, uint64_t index, struct outputs **outputs,
                            clroof_error *error)
{
    const struct search_space *space = &sweep->space;
    const char *reference = sweep->settings.given.reference;
    struct runner *runner = &sweep->runner;
    bool file = reference && names_file(reference);
    for (unsigned tries = 0; index < space->size && tries < (file ? 1 : 8);
         index = space_next(space, index, true)) {
        json_auto_t *params = space_params(space, index);
        if (runner_clear(runner))
            *outputs = (file ? from_launch : reference ? from_kernel : from_data)(sweep, params);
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

bool reference_for(struct references *references, struct sweep *sweep, uint64_t index,
                   const struct outputs **outputs, clroof_error *error)
{
    struct reference found = { space_problem(&sweep->space, index) };
    *outputs = NULL;
    if (sweep->settings.given.no_check)
        return true;
    LIST_EACH (kept, &references->kept)
        if (kept->problem == found.problem) {
            *outputs = kept->outputs;
            return true;
        }
    progress(&sweep->options, "running the reference");
    uint64_t first = space_seek(&sweep->space, found.problem, true);
    if (settings_name_reference(&sweep->settings)
            ? !named_reference(sweep, first, &found.outputs, error)
            : !first_that_runs(references, sweep, first, &found.outputs, error))
        return false;
    LIST_ADD(sweep->arena, &references->kept, found);
    *outputs = found.outputs;
    return true;
}

void references_trim(struct references *references, size_t most)
{
    while (references->kept.count > most)
        outputs_free(references->kept.items[--references->kept.count].outputs);
}
