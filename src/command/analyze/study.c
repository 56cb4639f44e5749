#include "command/analyze/study.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/progress.h"
#include "result/result.h"

void study_give_up_rewriting(struct study *study, const char *reason)
{
    bool placed = !isnan(study->plan.flops) || !isnan(study->plan.bytes);
    put_note(study->entry, "Counts, variants and access analysis are missing: %.400s.%s", reason,
             placed ? "" : " Give --flops and --bytes to place the kernel under the roof.");
    rewriter_close(study->rewriter);
    study->rewriter = NULL;
}

handle study_own(struct study *study, handle object)
{
    /* Without room to remember it, the object lasts until the device is closed. */
    handle *handles = realloc(study->handles, (study->handle_count + 1) * sizeof *handles);
    if (handles) {
        study->handles = handles;
        handles[study->handle_count++] = object;
    }
    return object;
}

static handle build_source(struct study *study, const char *options, clroof_error *error)
{
    return study_own(study, device_build(study->device, study->program.files[0].path,
                                         study->program.text, options, error));
}

/* Only some drivers name a kernel's parameters unasked. */
static json_t *driver_kernels(struct study *study, clroof_error *error)
{
    char *options = string_printf("%s -cl-kernel-arg-info", study->program.options);
    handle described = options ? build_source(study, options, error) : fail_memory(error);
    free(options);
    return described ? device_kernels(study->device, described, error) : NULL;
}

static bool read_signature(struct study *study, const json_t *kernels, clroof_error *error)
{
    const json_t *kernel =
        signature_choose(kernels, study->program.kernel, study->program.files[0].path, error);
    return kernel && signature_read(&study->signature, kernel, &study->arena, error);
}

static bool find_signature(struct study *study, clroof_error *refusal, clroof_error *error)
{
    json_t *macros = device_macros(study->device, &study->program, error);
    if (!macros)
        return false;
    study->rewriter = rewriter_open(&study->program, device_facts(study->device), macros, refusal);
    json_decref(macros);
    if (study->rewriter)
        return read_signature(study, rewriter_kernels(study->rewriter), error);
    json_t *kernels = driver_kernels(study, error);
    bool found = kernels && read_signature(study, kernels, error);
    json_decref(kernels);
    return found;
}

bool study_open(struct study *study, clroof_error *error)
{
    const struct analysis_request *request = study->request;
    clroof_error refusal;
    study->timings = (struct timings){ NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN };
    if (!program_load(&study->program, request->launch, request->params, error))
        return false;
    progress(study->options, "building %s", path_name(study->program.files[0].path));
    study->original = build_source(study, study->program.options, error);
    if (!study->original || !find_signature(study, &refusal, error) ||
        !plan_make(&study->plan, request->launch, request->params, &study->signature, error))
        return false;

    study->entry = result_kernel(study->signature.kernel);
    for (unsigned i = 0; i < 3; i++)
        study->local[i] = i < study->plan.range.dimensions ? study->plan.range.local[i] : 1;
    if (study->rewriter)
        study->description = rewriter_outline(study->rewriter, study->signature.kernel, &refusal);
    if (study->description)
        return outline_read(&study->outline, study->description, error);
    study_give_up_rewriting(study, refusal.message);
    return true;
}

void study_close(struct study *study)
{
    while (study->handle_count > 0)
        device_release(study->device, study->handles[--study->handle_count]);
    free(study->handles);
    arguments_free(&study->arguments);
    outline_free(&study->outline);
    json_decref(study->description);
    rewriter_close(study->rewriter);
    plan_free(&study->plan);
    program_free(&study->program);
    arena_free(&study->arena);
    json_decref(study->entry);
}

bool study_fill(struct study *study, clroof_error *error)
{
    bool *written = arena_array(&study->arena, study->plan.arg_count, sizeof *written);
    if (!written)
        return fail_memory(error);
    for (size_t i = 0; i < study->outline.object_count; i++)
        if (study->outline.objects[i].param >= 0)
            written[study->outline.objects[i].param] = study->outline.objects[i].written;
    progress(study->options, "filling the buffers");
    arguments_free(&study->arguments);
    return arguments_create(&study->arguments, study->device, &study->plan,
                            study->description ? written : NULL, error);
}

bool study_recover(struct study *study, clroof_error *error)
{
    if (device_alive(study->device))
        return true;
    study->control = 0;
    if (!device_restart(study->device, error))
        return false;
    study->original = build_source(study, study->program.options, error);
    return study->original && study_fill(study, error);
}

static bool save_variant(const struct study *study, const char *label, const char *source,
                         clroof_error *error)
{
    const char *folder = study->options->emit_dir;
    if (!folder)
        return true;
    char *path = string_printf("%s/%s.%s.cl", folder, study->signature.kernel, label);
    bool saved = path ? file_replace(path, source, strlen(source), error) : fail_memory(error);
    free(path);
    return saved;
}

handle study_build(struct study *study, const char *variant, const char *label, json_t *settings,
                   json_t **reply, clroof_error *error)
{
    char name[80];
    label = label ? label : variant;
    snprintf(name, sizeof name, "the %s variant", label);
    progress(study->options, "building %s", name);
    json_t *emitted = rewriter_emit(study->rewriter, variant, settings, error);
    const char *source = get_string(emitted, "source");
    handle program = 0;
    if (emitted && save_variant(study, label, source, error))
        program =
            device_build(study->device, name, source, rewriter_options(study->rewriter), error);
    if (reply)
        *reply = json_incref(emitted);
    json_decref(emitted);
    return study_own(study, program);
}

handle study_bind(struct study *study, handle program, const struct call_arg *extra,
                  size_t extra_count, clroof_error *error)
{
    return study_own(study, arguments_bind(&study->arguments, program, study->signature.kernel,
                                           NULL, extra, extra_count, error));
}
