#include "command/lab/launches.h"

#include <inttypes.h>

#include "base/text.h"
#include "command/lab/data.h"
#include "launch/launch.h"

void step_define(struct step *step, const char *name, uint64_t value)
{
    list_printf(&step->arena, &step->defines, "%s=%" PRIu64, name, value);
}

void step_part(struct step *step, const char *name)
{
    step->part = step->parts;
    while (step->part < step->parts + MAX_PARTS - 1 && step->part->name &&
           !text_equal(step->part->name, name))
        step->part++;
    step->part->name = name;
}

static clroof_launch *open_launch(struct step *step, const char *file,
                                  const struct binding *bindings)
{
    if (step->failed)
        return NULL;
    const char *folder = step->session->settings.folder;
    g_autofree char *path = g_build_filename(folder ? folder : "labs", file, NULL);
    clroof_launch *launch = (folder ? clroof_launch_open : launch_built_in)(path, &step->error);
    step_require(step, launch != NULL);
    for (size_t i = 0; !step->failed && i < step->defines.count; i++)
        step_require(step,
                     clroof_launch_set(launch, "define", step->defines.items[i], &step->error));
    for (; !step->failed && bindings->name; bindings++) {
        g_autofree char *word = g_strdup_printf("%s=%" PRId64, bindings->name, bindings->number);
        if (!bindings->object)
            step_require(step, clroof_launch_set(launch, "arg", word, &step->error));
    }
    return launch;
}

/* The run of `file`, planned for `launch`; NULL once the step has failed. */
static const struct run *plan(struct step *step, const char *file, const clroof_launch *launch)
{
    if (step->failed)
        return NULL;
    struct run_request request = { .launch = launch, .builds = &step->session->builds };
    LIST_EACH (built, &step->files)
        if (g_str_equal(built->name, file))
            return step_require(step, run_plan(built->run, &request, &step->error)) ? built->run
                                                                                    : NULL;
    struct run *run = arena_array(&step->arena, 1, sizeof *run);
    LIST_ADD(&step->arena, &step->files, { file, run });
    return step_require(step, run_open(run, step->device, &request, &step->error)) ? run : NULL;
}

static handle buffer_for(struct step *step, const struct param *param,
                         const struct binding *bindings)
{
    if (param->kind == PARAM_VALUE || param->kind == PARAM_LOCAL)
        return 0;
    for (; bindings->name; bindings++)
        if (bindings->object && g_str_equal(bindings->name, param->name))
            return bindings->object;
    step_require(step, fail(&step->error, CLROOF_INPUT,
                            "the lab has no buffer called `%s`; keep the names that the exported "
                            "kernel gave its buffers",
                            param->name));
    return 0;
}

static void append_call(struct step *step, const struct run *run, const struct binding *bindings)
{
    g_autofree handle *buffers = g_new(handle, run->plan.arg_count);
    for (size_t i = 0; i < run->plan.arg_count; i++)
        buffers[i] = buffer_for(step, run->plan.args[i].param, bindings);
    if (step->failed)
        return;
    handle bound = step_keep(step, run_bind_to(run, buffers, &step->error));
    /* The group or its local memory is more than the device has. */
    step->skipped = !bound && step->error.status == CLROOF_INPUT;
    LIST_ADD(&step->arena, &step->calls, bound);
    if (step->part)
        LIST_ADD(&step->arena, &step->part->calls, bound);
}

void step_launch(struct step *step, const char *file, const struct binding *bindings)
{
    clroof_launch *launch = open_launch(step, file, bindings);
    const struct run *run = plan(step, file, launch);
    if (run)
        append_call(step, run, bindings);
    if (!step->main && text_equal(file, step->spec->file))
        step->main = launch;
    else
        clroof_launch_free(launch);
}

void step_launch_main(struct step *step, const struct binding *bindings)
{
    g_clear_pointer(&step->main, clroof_launch_free);
    step_launch(step, step->spec->file, bindings);
}

uint64_t step_elements(struct step *step, const char *file, const char *buffer, uint64_t n)
{
    clroof_launch *launch = open_launch(step, file, BINDINGS(NUMBER("n", n)));
    const struct run *run = plan(step, file, launch);
    const struct plan_arg *arg = run ? plan_find(&run->plan, buffer) : NULL;
    uint64_t count = arg && arg->sized ? arg->bytes / scalar_size(step->type) : 0;
    clroof_launch_free(launch);
    /* A count that does not shrink would have the levels go on for ever. */
    if (!step->failed && (count == 0 || (n > 1 && count >= n)))
        step_require(step, fail(&step->error, CLROOF_INPUT,
                                "%s must give `%s` a count between 1 and n - 1", file, buffer));
    return step->failed ? 1 : count;
}

void step_run(struct step *step)
{
    if (step->restore.from)
        step_copy(step, step->restore);
    for (size_t i = 0; !step->failed && i < step->calls.count; i++) {
        step_require(step, device_launch(step->device, step->calls.items[i], 1, &step->error));
        step->skipped = step->failed && step->error.status == CLROOF_INPUT;
    }
}
