#include "launch/plan.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "launch/argument.h"
#include "launch/image.h"
#include "launch/mention.h"
#include "launch/refusal.h"
#include "launch/spelling.h"

/* Adds the kernel's declaration to the error, and returns false. */
static bool show_kernel(const struct scope *scope)
{
    g_autofree char *declaration = signature_show(scope->signature);
    return refuse(scope->error, "%s\n    %s", scope->error->message, declaration);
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
    const char *unknown = NULL;
    bool takes_any = false;
    JSON_EACH_PAIR (name, value, json_at(scope->contents, "args"))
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

struct sizes {
    char s[64];
};

static struct sizes show_sizes(const uint64_t sizes[3], unsigned count)
{
    struct sizes out = { "" };
    for (unsigned i = 0; i < count; i++)
        snprintf(out.s + strlen(out.s), sizeof out.s - strlen(out.s), "%s%" PRIu64, i ? "x" : "",
                 sizes[i]);
    return out;
}

/* Sizes that are not given are `least`. */
static bool read_sizes(struct scope *scope, const char *key, uint64_t least, uint64_t sizes[3])
{
    const json_t *list = json_at(scope->contents, key);
    for (size_t i = 0; i < 3; i++) {
        sizes[i] = least;
        if (i < json_array_size(list) &&
            !within(scope_size(scope, json_array_get(list, i), least, &sizes[i]), "", key,
                    scope->error))
            return false;
    }
    return true;
}

static bool allows_ragged_groups(const struct scope *scope)
{
    bool allows = false;
    LIST_EACH (word, &scope->options.others)
        if (g_str_has_prefix(*word, "-cl-std="))
            allows = !g_str_has_prefix(*word, "-cl-std=CL1");
    return allows && !list_holds(&scope->options.others, "-cl-uniform-work-group-size");
}

static bool check_division(const struct range *range, const struct scope *scope)
{
    for (unsigned i = 0; i < range->dimensions && !allows_ragged_groups(scope); i++) {
        uint64_t global = range->global[i], local = range->local[i];
        if (local && global % local)
            return refuse(
                scope->error,
                "the local size %s does not divide the global size %s; choose another, or "
                "round %" PRIu64 " up to %" PRIu64 " if the kernel checks its bounds",
                show_sizes(range->local, range->dimensions).s,
                show_sizes(range->global, range->dimensions).s, global,
                (global / local + 1) * local);
    }
    return true;
}

static unsigned used_dimensions(const uint64_t sizes[3], uint64_t unused)
{
    return sizes[2] > unused ? 3 : sizes[1] > unused ? 2 : 1;
}

static bool read_local(struct range *range, struct scope *scope)
{
    const uint64_t *required = scope->signature->required_local;
    size_t given = json_array_size(json_at(scope->contents, "local"));
    if (!given && !required[0])
        return true;
    if (!read_sizes(scope, "local", 1, range->local))
        return false;
    for (unsigned i = 0; !given && i < 3; i++)
        range->local[i] = required[i] ? required[i] : 1;
    unsigned used = used_dimensions(range->local, 1);
    if (given && required[0] && memcmp(range->local, required, sizeof range->local) != 0)
        return refuse(scope->error,
                      "the local size is %s, but the kernel's reqd_work_group_size is %s; leave "
                      "--local out",
                      show_sizes(range->local, (unsigned)given).s, show_sizes(required, 3).s);
    if (used > range->dimensions || (given && given < used_dimensions(range->global, 1)))
        return refuse(scope->error, "the local size %s and the global size %s differ in dimensions",
                      show_sizes(range->local, given ? (unsigned)given : used).s,
                      show_sizes(range->global, range->dimensions).s);
    return check_division(range, scope);
}

static bool read_range(struct range *range, struct scope *scope)
{
    range->dimensions = (unsigned)json_array_size(json_at(scope->contents, "global"));
    if (range->dimensions == 0)
        return refuse(scope->error,
                      "the launch has no global size; give one, as in --global 1024,1024");
    if (!read_sizes(scope, "global", 1, range->global) ||
        !read_sizes(scope, "offset", 0, range->offset))
        return false;
    if ((double)range->global[0] * (double)range->global[1] * (double)range->global[2] > SIZE_LIMIT)
        return refuse(scope->error, "the global size %s has more than the limit of 2^48 work-items",
                      show_sizes(range->global, range->dimensions).s);
    if (used_dimensions(range->offset, 0) > range->dimensions)
        return refuse(scope->error, "the offset has more dimensions than the global size");
    return read_local(range, scope);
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
            return refuse(error,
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
                refuse(scope->error, "%g is not a count", *figure));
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
    JSON_EACH_PAIR (name, values, json_at(launch->contents, "params"))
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
    bool ok = scope_open(&scope, launch, signature, &plan->arena, error) && check_names(&scope) &&
              check_values(&scope) && read_range(&plan->range, &scope) &&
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
