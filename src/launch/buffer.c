#include "launch/buffer.h"

#include "base/text.h"
#include "launch/contents.h"
#include "launch/refusal.h"

/* Whether a flag's key takes the place of one that was given earlier. */
static bool displaces(const char *key, const json_t *value, const char *earlier)
{
    if (text_equal(key, "same_as") || text_equal(earlier, "same_as"))
        return *key != '\0';
    if (has_word("count bytes", key))
        return has_word("count bytes", earlier);
    /* A range goes with a fill that leaves something random. */
    if (text_equal(key, "range"))
        return has_word("ramp values file", earlier);
    if (text_equal(earlier, "range") && text_equal(key, "fill"))
        return json_is_number(value) ||
               (json_is_string(value) && !text_equal(get_string(value, ""), "random"));
    return has_word(DATA_KEYS, key) && has_word(DATA_KEYS, earlier);
}

json_t *spec_of(const json_t *given, const json_t **plain)
{
    if (!json_is_object(given)) {
        *plain = given;
        return json_object();
    }
    json_t *spec = spec_of(json_object_get(given, ""), plain), *value, *old;
    json_auto_t *earlier = json_copy(spec);
    const char *key, *name;
    json_object_foreach ((json_t *)given, key, value)
        json_object_foreach (earlier, name, old)
            if (displaces(key, value, name))
                json_object_del(spec, name);
    json_object_foreach ((json_t *)given, key, value)
        if (*key && !json_is_null(value))
            json_object_set_nocheck(spec, key, value);
    return spec;
}

static bool read_type(struct plan_arg *arg, struct scope *scope, const json_t *given)
{
    struct field field = { "", SCALAR_UCHAR, 0, 1 };
    const char *name = scope_word(scope, get_string(given, ""));
    bool own = !given || text_equal(name, arg->param->type);
    if (own && layout_scalars(&arg->param->layout) > 0) {
        arg->layout = arg->param->layout;
        return true;
    }
    if (!own && !builtin_type(name, &field))
        return check_word(name, SCALAR_NAMES " float2 float4 int4", "type", scope->error);
    arg->layout = layout_of(field, scope->arena);
    return true;
}

static bool read_size(struct plan_arg *arg, struct scope *scope, const json_t *spec, bool typed)
{
    const char *key = json_at(spec, "count") ? "count" : "bytes";
    if (json_at(spec, "count") && json_at(spec, "bytes"))
        return fail(scope->error, CLROOF_INPUT, "give `count` or `bytes`, not both");
    if (!json_at(spec, key))
        return true;
    if (!within(scope_size(scope, json_at(spec, key), 1, &arg->bytes), "", key, scope->error))
        return false;
    size_t element = text_equal(key, "bytes") ? 1
                     : typed                  ? arg->layout.size
                                              : arg->param->layout.size;
    if (element == 0 && !text_equal(arg->param->type, "void"))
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
    const struct param *other = signature_param(scope->signature, get_string(spec, "same_as"));
    if (json_object_size(spec) > 1 + (size_t)(json_at(spec, "comment") != NULL))
        return fail(scope->error, CLROOF_INPUT, "`same_as` takes no other key beside it");
    if (!other || (other->kind != PARAM_GLOBAL && other->kind != PARAM_CONSTANT))
        return fail(scope->error, CLROOF_INPUT, "`same_as` must name a global or constant pointer");
    arg->same_as = (int)(other - scope->signature->params);
    return true;
}

static bool read_spec(struct plan_arg *arg, struct scope *scope, const json_t *spec)
{
    bool local = arg->param->kind == PARAM_LOCAL;
    if (!check_keys(spec, "type count bytes same_as " DATA_KEYS, scope->error) ||
        (local && !check_keys(spec, "type count bytes", scope->error)) ||
        !read_type(arg, scope, json_at(spec, "type")))
        return false;
    if (json_at(spec, "same_as"))
        return read_sharing(arg, scope, spec);
    bool typed = layout_scalars(&arg->param->layout) > 0 ||
                 (json_at(spec, "type") && !text_equal(get_string(spec, "type"), arg->param->type));
    const json_t *fill = json_at(spec, "fill");
    bool invents = !fill || text_equal(json_string_value(fill), "random") ||
                   (json_is_number(fill) && json_number_value(fill) == 0);
    if (!typed && (!invents || json_at(spec, "ramp") || json_is_array(json_at(spec, "values"))))
        return fail(scope->error, CLROOF_INPUT,
                    "the layout of a `%s` is not known here; give its data a `type`",
                    arg->param->type);
    return read_size(arg, scope, spec, typed) && (local || contents_read(arg, scope, spec, !typed));
}

bool buffer_read(struct plan_arg *arg, struct scope *scope, const json_t *given)
{
    if (json_is_null(given)) {
        arg->null = arg->sized = true;
        return arg->param->kind == PARAM_LOCAL
                   ? fail(scope->error, CLROOF_INPUT, "a local pointer cannot be null")
                   : read_type(arg, scope, NULL);
    }
    const json_t *plain;
    json_auto_t *spec = spec_of(given, &plain);
    const char *text = get_string(plain, "");
    const char *key = json_is_array(plain) || g_str_has_prefix(text, "hex:") ? "values"
                      : text_equal(text, "random")                           ? "fill"
                                                                             : "count";
    if (plain && !json_at(spec, key) && !(text_equal(key, "count") && json_at(spec, "bytes")))
        json_object_set(spec, key, (json_t *)plain);
    return read_spec(arg, scope, spec);
}
