#include "launch/plan.h"

#include <inttypes.h>

#include "base/text.h"
#include "launch/buffer.h"
#include "launch/image.h"
#include "launch/mention.h"
#include "launch/range.h"
#include "launch/refusal.h"
#include "launch/spelling.h"
#include "launch/value.h"

/* Adds the kernel's declaration to the error, and returns false. */
static bool show_kernel(const struct scope *scope)
{
    g_autofree char *declaration = signature_show(scope->signature);
    return fail(scope->error, CLROOF_INPUT, "%s\n    %s", scope->error->message, declaration);
}

/* A parameter that still lacks a value is the likelier meaning. */
static const char *likely_name(const struct scope *scope, const char *name)
{
    const struct signature *signature = scope->signature;
    g_autofree const char **names = g_new(const char *, signature->param_count);
    size_t count = 0;
    for (int rank = 0; rank < 3; rank++) {
        for (size_t i = 0; i < signature->param_count; i++) {
            const struct param *param = &signature->params[i];
            if ((scope_given(scope, param) ? 2 : param->kind != PARAM_VALUE) == rank)
                names[count++] = param->name;
        }
    }
    return nearest_word(name, names, count);
}

static bool check_names(const struct scope *scope)
{
    const char *name, *unknown = NULL;
    json_t *value;
    bool takes_any = false;
    json_object_foreach (json_at(scope->contents, "args"), name, value)
        if (signature_param(scope->signature, name))
            takes_any = true;
        else if (!unknown)
            unknown = name;
    if (!unknown || (scope->launch->borrowed && takes_any))
        return true;
    const char *near = likely_name(scope, unknown);
    error_set(scope->error, CLROOF_INPUT, "the kernel has no argument `%.200s`%s%s%s", unknown,
              near ? "; did you mean `" : "", near ? near : "", near ? "`?" : "");
    return show_kernel(scope);
}

static bool check_values(const struct scope *scope)
{
    g_autoptr(GString) names = g_string_new(NULL);
    g_autoptr(GString) flags = g_string_new(NULL);
    for (size_t i = 0; i < scope->signature->param_count; i++) {
        const struct param *param = &scope->signature->params[i];
        if (param->kind == PARAM_VALUE && !scope_given(scope, param)) {
            g_string_append_printf(names, "%s`%s`", names->len ? ", " : "", param->name);
            g_string_append_printf(flags, " --arg %s=VALUE", param->name);
        }
    }
    if (names->len == 0)
        return true;
    error_set(scope->error, CLROOF_INPUT, "the launch has no value for %s; add%s", names->str,
              flags->str);
    return show_kernel(scope);
}

static bool read_argument(struct plan_arg *arg, struct scope *scope, const struct range *range)
{
    const json_t *given = scope_given(scope, arg->param);
    switch (arg->param->kind) {
    case PARAM_VALUE:
        return value_read(arg, scope, given);
    case PARAM_IMAGE:
        return image_read(arg, scope, given, range);
    case PARAM_SAMPLER:
        return sampler_read(arg, scope, given);
    default:
        return buffer_read(arg, scope, given);
    }
}

/* The argument that describes the buffer which `index` uses, or -1 if they go round in a ring. */
static int describer(const struct plan *plan, int index)
{
    for (size_t steps = 0; plan->args[index].same_as >= 0; steps++) {
        if (steps == plan->arg_count)
            return -1;
        index = plan->args[index].same_as;
    }
    return index;
}

/* Whichever argument describes a shared buffer, the first that uses it owns it. */
static bool share_buffers(struct plan *plan, clroof_error *error)
{
    int *describers = arena_array(&plan->arena, plan->arg_count, sizeof *describers);
    for (size_t i = 0; i < plan->arg_count; i++)
        if ((describers[i] = describer(plan, (int)i)) < 0)
            return fail(error, CLROOF_INPUT,
                        "argument `%s`: `same_as` leads in a ring; describe one of the buffers",
                        plan->args[i].param->name);
    for (size_t i = 0; i < plan->arg_count; i++) {
        struct plan_arg *arg = &plan->args[i];
        const struct param *param = arg->param;
        size_t owner = 0;
        while (describers[owner] != describers[i])
            owner++;
        if (describers[i] != (int)i)
            *arg = plan->args[describers[i]];
        arg->param = param;
        arg->same_as = owner < i && !arg->null ? (int)owner : -1;
    }
    return true;
}

static bool read_arguments(struct plan *plan, struct scope *scope)
{
    const struct signature *signature = scope->signature;
    plan->args = arena_array(&plan->arena, signature->param_count, sizeof *plan->args);
    scope->arena = &plan->arena;
    plan->arg_count = signature->param_count;
    for (size_t i = 0; i < plan->arg_count; i++) {
        const struct param *param = &signature->params[i];
        plan->args[i] = (struct plan_arg){ .param = param, .same_as = -1 };
        if (!within(read_argument(&plan->args[i], scope, &plan->range), "argument", param->name,
                    scope->error))
            return false;
    }
    return share_buffers(plan, scope->error);
}

static bool read_figure(struct scope *scope, const char *key, double *figure)
{
    const json_t *given = json_at(scope->contents, key);
    struct expr_names names = scope->names;
    struct number number;
    if (!given)
        return true;
    names.decimal_is_plausible = true;
    bool ok = json_is_string(given)
                  ? expr_evaluate(json_string_value(given), &names, &number, scope->error)
                  : scope_number(scope, given, &number);
    if (ok)
        *figure = number_value(number);
    ok = ok && ((isfinite(*figure) && *figure >= 0) ||
                fail(scope->error, CLROOF_INPUT, "%g is not a count", *figure));
    return within(ok, "", key, scope->error);
}

static void describe_argument(GString *recipe, const struct plan_arg *arg)
{
    const struct param *param = arg->param;
    g_string_append_printf(recipe, "\n%s %s ", param->type, param->name);
    if (param->kind == PARAM_VALUE)
        for (size_t i = 0; i < arg->bytes; i++)
            g_string_append_printf(recipe, "%02x", ((const unsigned char *)arg->value)[i]);
    else if (param->kind != PARAM_LOCAL)
        g_string_append_printf(recipe, "%d %d %zu %d %" PRIu64 " %" PRIu64, param->kind,
                               param->read_only, arg->layout.size,
                               arg->layout.field_count ? (int)arg->layout.fields[0].scalar : -1,
                               arg->image.width, arg->image.height);
}

/* Fills may name the scalar arguments and the sweep's parameters. */
static char *recipe_of(const struct plan *plan, const clroof_launch *launch)
{
    GString *recipe = g_string_new(NULL);
    for (size_t i = 0; i < plan->arg_count; i++)
        describe_argument(recipe, &plan->args[i]);
    const char *name;
    json_t *values;
    json_object_foreach (json_at(launch->contents, "params"), name, values)
        if (json_mentions(json_at(launch->contents, "args"), name)) {
            g_autofree char *spelt = spelling_show(launch_param(launch, name));
            g_string_append_printf(recipe, "\n%s=%s", name, spelt);
        }
    return g_string_free(recipe, false);
}

bool plan_make(struct plan *plan, const clroof_launch *launch, const struct signature *signature,
               clroof_error *error)
{
    struct scope scope;
    *plan = (struct plan){ .flops = NAN, .bytes = NAN };
    bool ok = scope_open(&scope, launch, signature, error) && check_names(&scope) &&
              check_values(&scope) && range_read(&plan->range, &scope) &&
              read_arguments(plan, &scope) && read_figure(&scope, "flops", &plan->flops) &&
              read_figure(&scope, "bytes", &plan->bytes);
    if (ok)
        plan->recipe = arena_keep(&plan->arena, recipe_of(plan, launch));
    scope_close(&scope);
    return ok;
}

void plan_free(struct plan *plan)
{
    arena_free(&plan->arena);
    *plan = (struct plan){ 0 };
}

bool owns_memory(const struct plan_arg *arg)
{
    enum param_kind kind = arg->param->kind;
    return (kind == PARAM_GLOBAL || kind == PARAM_CONSTANT || kind == PARAM_IMAGE) && !arg->null &&
           arg->same_as < 0;
}

struct plan_arg *plan_find(const struct plan *plan, const char *name)
{
    for (size_t i = 0; i < plan->arg_count; i++)
        if (text_equal(plan->args[i].param->name, name))
            return &plan->args[i];
    return NULL;
}
