#include "run/foresee.h"

#include "device/builders.h"
#include "run/variant.h"

/* False if a builder cannot make it up. A size that is not known yet gets room to spare. */
static bool stand_in(const struct plan_arg *arg, struct call_arg *out)
{
    enum { SPARE_BUFFER = 64 << 20, SPARE_LOCAL = 16 << 10 };
    enum param_kind kind = arg->param->kind;
    *out = kind == PARAM_VALUE   ? (struct call_arg){ .value = arg->value, .size = arg->bytes }
           : kind == PARAM_LOCAL ? ARG_LOCAL(arg->bytes ? arg->bytes : SPARE_LOCAL)
                                 : ARG_SCRATCH(MAX(arg->bytes, SPARE_BUFFER));
    return kind != PARAM_IMAGE && kind != PARAM_SAMPLER;
}

static void foresee(struct run *run, const char *source, const char *options,
                    const uint64_t *global, const struct call_arg *extra, size_t extra_count)
{
    size_t own = run->plan.arg_count;
    g_autofree struct call_arg *args = g_new(struct call_arg, own + extra_count);
    struct call call = { 0, run->signature.kernel, run->plan.range, args, own + extra_count };
    memcpy(call.range.local, run->local, sizeof run->local);
    if (global)
        memcpy(call.range.global, global, sizeof call.range.global);
    bool rehearsed = run->local[0] != 0;
    for (size_t i = 0; i < own; i++)
        rehearsed &= stand_in(&run->plan.args[i], &args[i]);
    for (size_t i = 0; i < extra_count; i++)
        args[own + i] = extra[i];
    builders_add(device_builders(run->device), source, options, rehearsed ? &call : NULL);
}

void run_foresee(struct run *run)
{
    foresee(run, run->program.text, run->program.options, NULL, NULL, 0);
}

void variant_foresee(struct run *run, const char *variant, json_t *settings, const uint64_t *global,
                     const struct call_arg *extra, size_t extra_count)
{
    clroof_error ignored;
    g_autofree char *options = NULL;
    json_auto_t *emitted = variant_emit(run, variant, settings, &options, &ignored);
    if (emitted)
        foresee(run, get_string(emitted, "source"), options, global, extra, extra_count);
}
