#include "launch/scope.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "launch/refusal.h"

enum { CHAIN_LIMIT = 16 };

struct meaning {
    bool settled; /* not while it is being evaluated */
    struct number value;
};

const json_t *scope_given(const struct scope *scope, const struct param *param)
{
    const json_t *found = launch_param(scope->launch, param->name);
    if (found)
        return found;
    JSON_EACH_PAIR (name, value, json_at(scope->contents, "args"))
        if (text_equal(name, param->name) || ((g_str_has_prefix(name, "arg") || param->inner) &&
                                              signature_param(scope->signature, name) == param))
            found = value;
    return found;
}

/* A scalar from a simulation is spelt like a buffer of one element. */
static const json_t *plain_value(const json_t *given)
{
    if (json_array_size(json_at(given, "values")) == 1)
        return json_at(given, "values.0");
    return json_is_object(given) && json_at(given, "fill") ? json_at(given, "fill") : given;
}

static const json_t *definition(const struct scope *scope, const char *name,
                                const struct param *param)
{
    const json_t *given = launch_param(scope->launch, name);
    if (!given && param && param->kind == PARAM_VALUE)
        given = plain_value(scope_given(scope, param));
    if (!given && !scope->signature)
        given = plain_value(json_object_get(json_at(scope->contents, "args"), name));
    return given ? given : json_object_get(scope->options.macros, name);
}

static void add_names(GPtrArray *names, const json_t *object)
{
    JSON_EACH_PAIR (name, value, object)
        if (!json_is_object(value))
            g_ptr_array_add(names, (char *)name);
}

static bool refuse_name(const struct scope *scope, const char *name, const struct param *param)
{
    if (param && param->kind == PARAM_VALUE)
        return refuse(scope->error, "`%s` has no value; give it with --arg %s=VALUE", name, name);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    add_names(names, json_at(scope->contents, "params"));
    add_names(names, json_at(scope->contents, "args"));
    add_names(names, scope->options.macros);
    const char *near = param ? NULL : nearest_word(name, (const char **)names->pdata, names->len);
    return refuse(scope->error, "`%.200s` is %s%s%s%s", name,
                  scope->signature ? "not a number, a scalar argument, a parameter or a -D macro"
                                   : "no parameter, scalar argument or -D with a number",
                  near ? "; did you mean `" : "", near ? near : "", near ? "`?" : "");
}

/* An argument has its parameter's type, so that `1 / scale` is not an integer division. */
static void take_type(const struct param *param, struct number *value)
{
    int64_t whole;
    if (!param || param->kind != PARAM_VALUE || layout_scalars(&param->layout) != 1)
        return;
    if (scalar_is_float(param->layout.fields[0].scalar))
        *value = number_real(number_value(*value));
    else if (number_whole(*value, &whole))
        *value = number_integer(whole);
}

static bool evaluate_name(struct scope *scope, const char *name, struct number *value)
{
    const struct param *param = scope->signature ? signature_param(scope->signature, name) : NULL;
    const json_t *given = definition(scope, name, param);
    if (!given)
        return refuse_name(scope, name, param);
    if (scope->depth == CHAIN_LIMIT)
        return refuse(scope->error, "names refer to names more than the limit of %d deep",
                      CHAIN_LIMIT);
    scope->depth++;
    bool ok = within(scope_number(scope, given, value), "in", name, scope->error);
    scope->depth--;
    take_type(param, value);
    return ok;
}

static bool look_up(void *context, const char *name, struct number *value, clroof_error *error)
{
    struct scope *scope = context;
    struct meaning *meaning = g_hash_table_lookup(scope->known, name);
    if (!meaning) {
        meaning = g_new0(struct meaning, 1);
        g_hash_table_insert(scope->known, g_strdup(name), meaning);
        meaning->settled = evaluate_name(scope, name, &meaning->value);
    } else if (!meaning->settled) {
        error_set(error, CLROOF_INPUT, "`%s` is defined by itself", name);
    }
    *value = meaning->value;
    return meaning->settled;
}

bool scope_open(struct scope *scope, const clroof_launch *launch, const struct signature *signature,
                struct arena *arena, clroof_error *error)
{
    *scope =
        (struct scope){ .contents = launch->contents,
                        .signature = signature,
                        .launch = launch,
                        .known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                        .names = { .lookup = look_up, .context = scope },
                        .arena = arena,
                        .error = error };
    return options_read(&scope->options, scope->contents, arena, error);
}

void scope_close(struct scope *scope)
{
    g_hash_table_unref(scope->known);
    json_decref(scope->options.macros);
}

bool scope_number(struct scope *scope, const json_t *given, struct number *value)
{
    if (json_is_string(given))
        return expr_evaluate(json_string_value(given), &scope->names, value, scope->error);
    if (!json_is_number(given) && !json_is_boolean(given))
        return refuse(scope->error, "expected one number or an expression, not %s",
                      json_is_array(given)    ? "a list"
                      : json_is_object(given) ? "an object"
                                              : "null");
    *value = json_is_real(given) ? number_real(json_real_value(given))
                                 : number_integer(json_integer_value(given) + json_is_true(given));
    return true;
}

bool scope_size(struct scope *scope, const json_t *given, uint64_t least, uint64_t *size)
{
    struct number number;
    int64_t whole;
    /* In 2^20 nearly everybody means a power, where C's operator gives 22. */
    if (json_is_string(given) && strchr(json_string_value(given), '^'))
        return refuse(scope->error, "`^` is not a power; write 1 << 20 or pow(2, 20)");
    if (!scope_number(scope, given, &number))
        return false;
    if (!number_whole(number, &whole) || whole < (int64_t)least || (uint64_t)whole > SIZE_LIMIT)
        return refuse(scope->error,
                      "%.15g is not a whole number from %" PRIu64 " to the limit of 2^48",
                      number_value(number), least);
    *size = (uint64_t)whole;
    return true;
}

/* The upper half of ulong is beyond expressions, so a plain literal is read here. */
static bool store_ulong(const char *text, void *out)
{
    char *end;
    errno = 0;
    uint64_t value = strtoull(text, &end, 0);
    if (!strspn(text, DIGITS) || errno || end[strspn(end, "uUlL")] || value <= INT64_MAX)
        return false;
    memcpy(out, &value, sizeof value);
    return true;
}

bool scope_store(struct scope *scope, const json_t *given, enum scalar scalar, void *out)
{
    struct number number;
    if (scalar == SCALAR_ULONG && json_is_string(given) &&
        store_ulong(json_string_value(given), out))
        return true;
    return scope_number(scope, given, &number) && scalar_store(scalar, number, out, scope->error);
}

const char *scope_word(const struct scope *scope, const char *word)
{
    const json_t *value = launch_param(scope->launch, word);
    value = value ? value : json_object_get(scope->options.macros, word);
    return json_is_string(value) ? json_string_value(value) : word;
}
