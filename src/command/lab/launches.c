/* Turning launch files into bound calls. Every size and macro comes from the file, as it would for
 * a user's kernel; the rung supplies only numbers and the buffers that carry data between calls. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/embedded.h"
#include "base/file.h"
#include "command/lab/step.h"
#include "launch/plan.h"
#include "launch/program.h"

enum { WORD = 96, MAX_ARGS = 32 };

void step_define(struct step *step, const char *name, uint64_t value)
{
    char *define = step_memory(step, WORD, 1);
    if (!define || step->define_count == MAX_DEFINES)
        return;
    snprintf(define, WORD, "%s=%" PRIu64, name, value);
    step->defines[step->define_count++] = define;
}

void step_part(struct step *step, const char *name)
{
    step->part = step->parts;
    while (step->part < step->parts + MAX_PARTS - 1 && step->part->name &&
           !same(step->part->name, name))
        step->part++;
    step->part->name = name;
}

/* A file's paths are relative to its folder, and those of built-in launches to cl/. */
static clroof_launch *open_built_in(const char *file, clroof_error *error)
{
    char path[2 * WORD];
    snprintf(path, sizeof path, "labs/%s", file);
    json_t *contents = json_loads(embedded_text(path), 0, NULL);
    char *name = strrchr(path, '/') + 1;
    snprintf(name, WORD, "%s", get_string(contents, "source"));
    put_string(contents, "source", path);
    if (get(contents, "include"))
        put(contents, "include", json_pack("[s]", "labs"));
    clroof_launch *launch = launch_from_json(contents, NULL, error);
    json_decref(contents);
    return launch;
}

static clroof_launch *open_exported(const char *folder, const char *file, clroof_error *error)
{
    char *path = path_join(folder, file);
    clroof_launch *launch = path ? clroof_launch_open(path, error) : NULL;
    if (!path)
        fail_memory(error);
    free(path);
    return launch;
}

static clroof_launch *open_launch(struct step *step, const char *file,
                                  const struct binding *bindings)
{
    if (step->failed)
        return NULL;
    const char *folder = step->session->settings.folder;
    clroof_launch *launch =
        folder ? open_exported(folder, file, &step->error) : open_built_in(file, &step->error);
    step_require(step, launch != NULL);
    for (size_t i = 0; !step->failed && i < step->define_count; i++)
        step_require(step, clroof_launch_set(launch, "define", step->defines[i], &step->error));
    for (; !step->failed && bindings->name; bindings++) {
        char word[WORD];
        snprintf(word, sizeof word, "%s=%" PRId64, bindings->name, bindings->number);
        if (!bindings->object)
            step_require(step, clroof_launch_set(launch, "arg", word, &step->error));
    }
    return launch;
}

static void read_signature(struct step *step, struct built *built, const struct program *program)
{
    clroof_error *error = &step->error;
    json_t *kernels = device_kernels(step->device, built->program, error);
    const json_t *kernel =
        kernels ? signature_choose(kernels, program->kernel, program->files[0].path, error) : NULL;
    step_require(step, kernel && signature_read(&built->signature, kernel, &step->arena, error));
    json_decref(kernels);
}

static const struct built *build(struct step *step, const char *file, const clroof_launch *launch)
{
    for (size_t i = 0; i < step->built_count; i++)
        if (same(step->built[i].file, file))
            return &step->built[i];
    if (step->built_count == MAX_KERNELS) {
        step_require(step, fail(&step->error, CLROOF_SYSTEM, "too many kernels in one step"));
        return NULL;
    }
    struct built *built = &step->built[step->built_count++];
    built->file = file;
    struct program program = { 0 };
    if (step_require(step, program_load(&program, launch, NULL, &step->error))) {
        struct text options = { 0 };
        text_printf(&options, "%s -cl-kernel-arg-info", program.options);
        built->program =
            step_keep(step, device_build(step->device, program.files[0].path, program.text,
                                         text_view(&options), &step->error));
        text_free(&options);
    }
    if (!step->failed)
        read_signature(step, built, &program);
    program_free(&program);
    return built;
}

/* NULL once the step has failed. Release `plan` either way. */
static const struct built *prepare(struct step *step, const char *file, const clroof_launch *launch,
                                   struct plan *plan)
{
    const struct built *built = step->failed ? NULL : build(step, file, launch);
    if (!built || step->failed)
        return NULL;
    return step_require(step, plan_make(plan, launch, NULL, &built->signature, &step->error))
               ? built
               : NULL;
}

static struct call_arg argument(struct step *step, const struct plan_arg *arg,
                                const struct binding *bindings)
{
    if (arg->param->kind == PARAM_VALUE || arg->param->kind == PARAM_LOCAL)
        return (struct call_arg){ .value = arg->value, .size = (size_t)arg->bytes };
    for (; bindings->name; bindings++)
        if (bindings->object && same(bindings->name, arg->param->name))
            return ARG_OBJECT(bindings->object);
    step_require(step, fail(&step->error, CLROOF_INPUT,
                            "the lab has no buffer called `%s`; keep the names that the exported "
                            "kernel gave its buffers",
                            arg->param->name));
    return ARG_OBJECT(0);
}

static void append_call(struct step *step, const struct built *built, const struct plan *plan,
                        const struct binding *bindings)
{
    struct call_arg args[MAX_ARGS];
    struct call call = { built->program, built->signature.kernel, plan->range, args, 0 };
    for (; call.arg_count < plan->arg_count && call.arg_count < MAX_ARGS; call.arg_count++)
        args[call.arg_count] = argument(step, &plan->args[call.arg_count], bindings);
    if (step->failed)
        return;
    handle bound = step_keep(step, device_bind(step->device, &call, &step->error));
    /* The group or its local memory is more than the device has. */
    step->skipped = !bound && step->error.status == CLROOF_INPUT;
    step_append(step, &step->calls, bound);
    if (step->part)
        step_append(step, &step->part->calls, bound);
}

void step_launch(struct step *step, const char *file, const struct binding *bindings)
{
    clroof_launch *launch = open_launch(step, file, bindings);
    struct plan plan = { 0 };
    const struct built *built = prepare(step, file, launch, &plan);
    if (built)
        append_call(step, built, &plan, bindings);
    plan_free(&plan);
    if (!step->main && same(file, step->rung->file))
        step->main = launch;
    else
        clroof_launch_free(launch);
}

void step_launch_main(struct step *step, const struct binding *bindings)
{
    clroof_launch_free(step->main);
    step->main = NULL;
    step_launch(step, step->rung->file, bindings);
}

uint64_t step_count(struct step *step, const char *file, const char *buffer, uint64_t n)
{
    clroof_launch *launch = open_launch(step, file, BINDINGS(NUMBER("n", n)));
    struct plan plan = { 0 };
    uint64_t count = 0;
    for (size_t i = prepare(step, file, launch, &plan) ? plan.arg_count : 0; i > 0; i--)
        if (same(plan.args[i - 1].param->name, buffer) && plan.args[i - 1].sized)
            count = plan.args[i - 1].bytes / scalar_size(step->type);
    plan_free(&plan);
    clroof_launch_free(launch);
    /* A count that does not shrink would have the levels go on for ever. */
    if (!step->failed && (count == 0 || (n > 1 && count >= n)))
        step_require(step, fail(&step->error, CLROOF_INPUT,
                                "%s must give `%s` a count between 1 and n - 1", file, buffer));
    return step->failed ? 1 : count;
}

void step_run(struct step *step)
{
    if (!step->failed && step->restore.from)
        step_require(step, device_copy(step->device, step->restore, &step->error));
    for (size_t i = 0; !step->failed && i < step->calls.count; i++) {
        step_require(step, device_launch(step->device, step->calls.each[i], 1, &step->error));
        step->skipped = step->failed && step->error.status == CLROOF_INPUT;
    }
}
