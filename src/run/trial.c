#include "run/trial.h"

#include <stdlib.h>

#include "base/digest.h"
#include "command/analyze/study.h"
#include "launch/mention.h"

static bool read_signature(struct trial *trial, const json_t *kernels, clroof_error *error)
{
    const struct program *program = &trial->program;
    const json_t *kernel =
        signature_choose(kernels, program->kernel, program->files[0].path, error);
    return kernel && signature_read(&trial->signature, kernel, &trial->arena, error);
}

static bool lacks_layouts(const struct signature *signature)
{
    for (size_t i = 0; i < signature->param_count; i++) {
        const struct param *param = &signature->params[i];
        if (!param->layout.size && param->kind != PARAM_IMAGE && param->kind != PARAM_SAMPLER)
            return true;
    }
    return false;
}

/* The driver answers at once, but knows structs and typedefs only by name. */
static bool find_signature(struct trial *trial, clroof_error *error)
{
    json_t *kernels = device_kernels(trial->device, trial->built, error);
    bool known = kernels && read_signature(trial, kernels, error);
    json_decref(kernels);
    if (!known || !lacks_layouts(&trial->signature))
        return known;
    json_t *macros = device_macros(trial->device, &trial->program, error);
    if (!macros)
        return false;
    struct rewriter *rewriter =
        rewriter_open(&trial->program, device_facts(trial->device), macros, error);
    known = !rewriter || read_signature(trial, rewriter_kernels(rewriter), error);
    rewriter_close(rewriter);
    json_decref(macros);
    return known;
}

struct trial *trial_compile(struct device *device, struct builds *builds,
                            const clroof_launch *launch, const json_t *params, clroof_error *error)
{
    struct trial *trial = calloc(1, sizeof *trial);
    if (!trial) {
        fail_memory(error);
        return NULL;
    }
    trial->device = device;
    if (program_load(&trial->program, launch, params, error))
        trial->built = builds_get(builds, device, &trial->program, launch, params, error);
    if (trial->built && find_signature(trial, error))
        return trial;
    trial_free(trial);
    return NULL;
}

static bool infer_sizes(struct trial *trial, const clroof_launch *launch, const json_t *params,
                        clroof_error *error)
{
    json_t *entry = NULL;
    for (size_t i = 0; i < trial->plan.arg_count; i++) {
        struct plan_arg *arg = &trial->plan.args[i];
        if (arg->sized || !(owns_memory(arg) || arg->param->kind == PARAM_LOCAL))
            continue;
        struct analysis_request request = { launch, params, .sizes_only = true };
        if (!entry && !(entry = analyze_launch(trial->device, &request, error)))
            return false;
        arg->bytes = (uint64_t)get_integer(json_array_get(get(entry, "launch.args"), i), "bytes");
    }
    json_decref(entry);
    return true;
}

static uint64_t digest_argument(uint64_t digest, const struct plan_arg *arg)
{
    digest = digest_string(digest_string(digest, arg->param->name), arg->param->type);
    if (arg->param->kind == PARAM_LOCAL)
        return digest;
    if (arg->param->kind == PARAM_VALUE)
        return digest_bytes(digest, arg->value, (size_t)arg->bytes);
    const uint64_t shape[] = {
        arg->param->kind, arg->param->read_only,
        arg->layout.size, arg->layout.field_count ? arg->layout.fields[0].scalar : 0,
        arg->image.width, arg->image.height
    };
    return digest_bytes(digest, shape, sizeof shape);
}

static uint64_t digest_data(const struct plan *plan, const clroof_launch *launch,
                            const json_t *params)
{
    const json_t *given = get(launch_contents(launch), "args");
    uint64_t digest = DIGEST_START;
    for (size_t i = 0; i < plan->arg_count; i++)
        digest = digest_argument(digest, &plan->args[i]);
    const char *name;
    json_t *value;
    json_object_foreach ((json_t *)params, name, value)
        if (json_mentions(given, name))
            digest = digest_json(digest, value);
    return digest;
}

bool trial_plan(struct trial *trial, const clroof_launch *launch, const json_t *params,
                clroof_error *error)
{
    if (!plan_make(&trial->plan, launch, params, &trial->signature, error) ||
        !infer_sizes(trial, launch, params, error))
        return false;
    trial->data = digest_data(&trial->plan, launch, params);
    return true;
}

void trial_cover(struct trial *trial, const char *name, uint64_t bytes)
{
    for (size_t i = 0; i < trial->plan.arg_count; i++) {
        struct plan_arg *arg = &trial->plan.args[i];
        if (same(arg->param->name, name) && owns_memory(arg) && !arg->sized && arg->bytes < bytes)
            arg->bytes = bytes;
    }
}

double trial_bytes(const struct trial *trial)
{
    double bytes = 0;
    for (size_t i = 0; i < trial->plan.arg_count; i++) {
        const struct plan_arg *arg = &trial->plan.args[i];
        bytes += owns_memory(arg) ? (double)arg->bytes * (arg->param->read_only ? 1 : 2) : 0;
    }
    return bytes;
}

bool trial_inherit(struct trial *trial, struct trial *earlier)
{
    if (!earlier || !earlier->call || !earlier->arguments.each || earlier->data != trial->data)
        return false;
    for (size_t i = 0; i < trial->plan.arg_count; i++)
        if (owns_memory(&trial->plan.args[i]) &&
            trial->plan.args[i].bytes != earlier->plan.args[i].bytes)
            return false;
    trial->arguments = earlier->arguments;
    trial->arguments.plan = &trial->plan;
    earlier->arguments.each = NULL;
    return true;
}

bool trial_bind(struct trial *trial, clroof_error *error)
{
    if (!trial->arguments.each &&
        !arguments_create(&trial->arguments, trial->device, &trial->plan, NULL, error))
        return false;
    trial->call = arguments_bind(&trial->arguments, trial->built, trial->signature.kernel, NULL,
                                 NULL, 0, error);
    return trial->call != 0;
}

bool trial_run(const struct trial *trial, clroof_error *error)
{
    return arguments_restore(&trial->arguments, error) &&
           device_launch(trial->device, trial->call, 1, error);
}

void trial_free(struct trial *trial)
{
    if (!trial)
        return;
    device_release(trial->device, trial->call);
    arguments_free(&trial->arguments);
    plan_free(&trial->plan);
    program_free(&trial->program);
    arena_free(&trial->arena);
    free(trial);
}

struct tolerance tolerance_from(const clroof_tolerance *given)
{
    if (!given)
        return (struct tolerance){ 0 };
    return given->exact ? (struct tolerance){ -1, -1, 0 }
                        : (struct tolerance){ given->absolute, given->relative, given->ulps };
}
