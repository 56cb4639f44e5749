/* Global, constant and local pointers. */
#include <inttypes.h>

#include "launch/kinds.h"
#include "launch/spelling.h"

/* Whether a flag's key takes the place of one that was given earlier. */
static bool displaces(const char *key, const json_t *value, const char *earlier)
{
    if (same(key, "same_as") || same(earlier, "same_as"))
        return *key != '\0';
    if (has_word("count bytes", key))
        return has_word("count bytes", earlier);
    /* A range goes with a fill that leaves something random. */
    if (same(key, "range"))
        return has_word("ramp values file", earlier);
    if (same(earlier, "range") && same(key, "fill"))
        return json_is_number(value) ||
               (json_is_string(value) && !same(get_string(value, ""), "random"));
    return has_word(DATA_KEYS, key) && has_word(DATA_KEYS, earlier);
}

json_t *spec_of(const json_t *given, const json_t **plain)
{
    if (!json_is_object(given)) {
        *plain = given;
        return json_object();
    }
    json_t *spec = spec_of(json_object_get(given, ""), plain), *earlier = json_copy(spec);
    json_t *value, *old;
    const char *key, *name;
    json_object_foreach ((json_t *)given, key, value)
        json_object_foreach (earlier, name, old)
            if (displaces(key, value, name))
                json_object_del(spec, name);
    json_object_foreach ((json_t *)given, key, value)
        if (*key && !json_is_null(value))
            json_object_set_nocheck(spec, key, value);
    json_decref(earlier);
    return spec;
}

static bool read_type(struct plan_arg *arg, const struct source *source, const json_t *given)
{
    clroof_error *error = source->scope->error;
    struct field field = { "", SCALAR_UCHAR, 0, 1 };
    const char *name = scope_word(source->scope, get_string(given, ""));
    bool own = !given || same(name, arg->param->type);
    if (own && layout_scalars(&arg->param->layout) > 0) {
        arg->layout = arg->param->layout;
        return true;
    }
    if (!own && !builtin_type(name, &field))
        return check_word(name,
                          "char uchar short ushort int uint long ulong half float double "
                          "float2 float4 int4",
                          "type", error);
    return layout_of(&arg->layout, field, &source->plan->arena, error);
}

static bool read_size(struct plan_arg *arg, struct scope *scope, const json_t *spec, bool typed)
{
    const char *key = get(spec, "count") ? "count" : "bytes";
    if (get(spec, "count") && get(spec, "bytes"))
        return fail(scope->error, CLROOF_INPUT, "give `count` or `bytes`, not both");
    if (!get(spec, key))
        return true;
    if (!within(scope_size(scope, get(spec, key), 1, &arg->bytes), "", key, scope->error))
        return false;
    size_t element = same(key, "bytes") ? 1 : typed ? arg->layout.size : arg->param->layout.size;
    if (element == 0 && !same(arg->param->type, "void"))
        return fail(scope->error, CLROOF_INPUT,
                    "the size of a `%s` is not known here; give a `type`, or `bytes` for `count`",
                    arg->param->type);
    if (element > SIZE_LIMIT / arg->bytes)
        return fail(scope->error, CLROOF_INPUT, "it is larger than the limit of 2^48 bytes");
    arg->bytes *= element ? element : 1;
    arg->sized = true;
    return true;
}

static bool read_sharing(struct plan_arg *arg, struct scope *scope, const json_t *spec)
{
    const struct param *other = scope_param(scope, get_string(spec, "same_as"));
    if (json_object_size(spec) > 1 + (size_t)(get(spec, "comment") != NULL))
        return fail(scope->error, CLROOF_INPUT, "`same_as` takes no other key beside it");
    if (!other || (other->kind != PARAM_GLOBAL && other->kind != PARAM_CONSTANT))
        return fail(scope->error, CLROOF_INPUT, "`same_as` must name a global or constant pointer");
    arg->same_as = (int)(other - scope->signature->params);
    return true;
}

static bool read_spec(struct plan_arg *arg, const struct source *source, const json_t *spec)
{
    struct scope *scope = source->scope;
    bool local = arg->param->kind == PARAM_LOCAL;
    if (!check_keys(spec, "type count bytes same_as " DATA_KEYS, scope->error) ||
        (local && !check_keys(spec, "type count bytes", scope->error)) ||
        !read_type(arg, source, get(spec, "type")))
        return false;
    if (get(spec, "same_as"))
        return read_sharing(arg, scope, spec);
    bool typed = layout_scalars(&arg->param->layout) > 0 ||
                 (get(spec, "type") && !same(get_string(spec, "type"), arg->param->type));
    const json_t *fill = get(spec, "fill");
    bool invents = !fill || same(json_string_value(fill), "random") ||
                   (json_is_number(fill) && json_number_value(fill) == 0);
    if (!typed && (!invents || get(spec, "ramp") || json_is_array(get(spec, "values"))))
        return fail(scope->error, CLROOF_INPUT,
                    "the layout of a `%s` is not known here; give its data a `type`",
                    arg->param->type);
    return read_size(arg, scope, spec, typed) &&
           (local || contents_read(arg, scope, spec, !typed, &source->plan->arena));
}

bool buffer_read(struct plan_arg *arg, const struct source *source)
{
    if (json_is_null(source->given)) {
        arg->null = arg->sized = true;
        return arg->param->kind == PARAM_LOCAL
                   ? fail(source->scope->error, CLROOF_INPUT, "a local pointer cannot be null")
                   : read_type(arg, source, NULL);
    }
    const json_t *plain;
    json_t *spec = spec_of(source->given, &plain);
    const char *text = get_string(plain, "");
    const char *key = json_is_array(plain) || starts_with(text, "hex:") ? "values"
                      : same(text, "random")                            ? "fill"
                                                                        : "count";
    if (plain && !get(spec, key) && !(same(key, "count") && get(spec, "bytes")))
        json_object_set(spec, key, (json_t *)plain);
    bool ok = read_spec(arg, source, spec);
    json_decref(spec);
    return ok;
}
