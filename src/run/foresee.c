#include "run/foresee.h"

#include "device/builders.h"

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

void run_foresee(struct run *run, const char *source, const char *options,
                 const struct call_arg *extra, size_t extra_count)
{
    size_t own = run->plan.arg_count;
    g_autofree struct call_arg *args = g_new(struct call_arg, own + extra_count);
    struct call call = { 0, run->signature.kernel, run->plan.range, args, own + extra_count };
    memcpy(call.range.local, run->local, sizeof run->local);
    bool rehearsed = run->local[0] != 0;
    for (size_t i = 0; i < own; i++)
        rehearsed &= stand_in(&run->plan.args[i], &args[i]);
    for (size_t i = 0; i < extra_count; i++)
        args[own + i] = extra[i];
    builders_add(device_builders(run->device), source, options, rehearsed ? &call : NULL);
}

void variant_foresee(struct run *run, const char *variant, json_t *settings,
                     const struct call_arg *extra, size_t extra_count)
{
    clroof_error ignored;
    json_auto_t *emitted = rewriter_emit(run->rewriter, variant, settings, &ignored);
    if (emitted)
        run_foresee(run, get_string(emitted, "source"), rewriter_options(run->rewriter), extra,
                    extra_count);
}
