#include "run/variant.h"

#include "base/file.h"
#include "base/progress.h"
#include "run/macros.h"

bool variants_start(struct run *run, clroof_error *error)
{
    if (run->rewriter || run->refusal)
        return true;
    json_t *macros = device_macros(run->device, &run->program, error);
    if (!macros)
        return false;
    clroof_error refusal;
    run->rewriter = rewriter_open(&run->program, device_facts(run->device), macros, &refusal);
    json_decref(macros);
    if (!run->rewriter)
        variants_give_up(run, refusal.message);
    return true;
}

bool variants_outline(struct run *run, clroof_error *error)
{
    if (!variants_start(run, error))
        return false;
    if (!run->rewriter || run->outline.blocks)
        return true;
    clroof_error refusal;
    if (!rewriter_choose(run->rewriter, run->signature.kernel, &refusal) ||
        !rewriter_outline(run->rewriter, LOWERING_OPTIMISED, &run->outline, &refusal))
        variants_give_up(run, refusal.message);
    return true;
}

void variants_give_up(struct run *run, const char *reason)
{
    run->refusal = arena_printf(&run->arena, "%.400s", reason);
    g_clear_pointer(&run->rewriter, rewriter_close);
}

void variants_stop(struct run *run)
{
    g_clear_pointer(&run->rewriter, rewriter_close);
    outline_free(&run->outline);
    run->outline = (struct outline){ 0 };
}

bool variant_save(const struct run *run, const char *label, const char *source, clroof_error *error)
{
    if (!run->options || !run->options->emit_dir)
        return true;
    g_autofree char *path =
        g_strdup_printf("%s/%s.%s.cl", run->options->emit_dir, run->signature.kernel, label);
    return file_replace(path, source, strlen(source), error);
}

handle variant_build(struct run *run, const char *variant, const char *label, json_t *settings,
                     clroof_error *error)
{
    label = label ? label : variant;
    g_autofree char *name = g_strdup_printf("the %s variant", label);
    progress(run->options, "building %s", name);
    json_auto_t *emitted = rewriter_emit(run->rewriter, variant, settings, error);
    const char *source = get_string(emitted, "source");
    handle program = 0;
    if (emitted && variant_save(run, label, source, error))
        program = device_build(run->device, name, source, rewriter_options(run->rewriter), error);
    return run_own(run, program);
}
