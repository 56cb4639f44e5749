#include "launch/argument.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "launch/contents.h"
#include "launch/fill.h"
#include "launch/memory.h"
#include "launch/refusal.h"
#include "launch/spelling.h"

/* Far above the 4 KiB or so that devices take. */
enum { VALUE_LIMIT = 1 << 20 };

/* Whether a flag's key takes the place of one that was given earlier. */
static bool displaces(const char *key, const json_t *value, const char *earlier)
{
    if (text_equal(key, "offset") || text_equal(earlier, "offset"))
        return false;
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
    json_t *spec = spec_of(json_object_get(given, ""), plain);
    json_auto_t *earlier = json_copy(spec);
    JSON_EACH_PAIR (key, value, given)
        JSON_EACH_PAIR (name, old, earlier)
            if (displaces(key, value, name))
                json_object_del(spec, name);
    JSON_EACH_PAIR (key, value, given)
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
        return refuse(scope->error, "give `count` or `bytes`, not both");
    if (!json_at(spec, key))
        return true;
    if (!within(scope_size(scope, json_at(spec, key), 1, &arg->bytes), "", key, scope->error))
        return false;
    size_t element = text_equal(key, "bytes") ? 1
                     : typed                  ? arg->layout.size
                                              : arg->param->layout.size;
    if (element == 0 && !text_equal(arg->param->type, "void"))
        return refuse(scope->error,
                      "the size of a `%s` is not known here; give a `type`, or `bytes` for `count`",
                      arg->param->type);
    if (element > SIZE_LIMIT / arg->bytes)
        return refuse(scope->error, "it is larger than the limit of 2^48 bytes");
    arg->bytes *= element ? element : 1;
    arg->sized = true;
    return true;
}

static bool read_sharing(struct plan_arg *arg, struct scope *scope, const json_t *spec)
{
    const struct param *other = signature_param(scope->signature, get_string(spec, "same_as"));
    JSON_EACH_PAIR (key, value, spec)
        if (!has_word("same_as offset memory comment", key))
            return refuse(scope->error, "`same_as` takes no other key beside it");
    if (!other || (other->kind != PARAM_GLOBAL && other->kind != PARAM_CONSTANT))
        return refuse(scope->error, "`same_as` must name a global or constant pointer");
    arg->same_as = (int)(other - scope->signature->params);
    return true;
}

/* A flag spells it as a word. */
static bool read_restriction(struct plan_arg *arg, const json_t *given, clroof_error *error)
{
    const char *word = get_string(given, "");
    arg->read_only = json_is_true(given) || text_equal(word, "true");
    return !given || json_is_boolean(given) || has_word("true false", word) ||
           refuse(error, "`read_only` must be true or false");
}

/* An offset has become part of the kernel, if the source is SPIR-V. */
static bool read_placement(struct plan_arg *arg, struct scope *scope, const json_t *spec)
{
    const char *memory = json_at(spec, "memory") ? get_string(spec, "memory") : "buffer";
    uint64_t offset = 0;
    arg->near_host = has_word("host shared svm", memory);
    return check_word(memory, "buffer device shared host svm", "kind of memory", scope->error) &&
           (!json_at(spec, "offset") ||
            within(scope_size(scope, json_at(spec, "offset"), 0, &offset), "", "offset",
                   scope->error)) &&
           (!offset || offset == arg->param->offset ||
            refuse(scope->error, "only a pointer of a SPIR-V kernel takes an `offset`"));
}

static bool read_spec(struct plan_arg *arg, struct scope *scope, const json_t *spec)
{
    bool local = arg->param->kind == PARAM_LOCAL;
    if (local && launch_array(scope->launch, spec))
        return refuse(scope->error, "it is local memory, which takes a size and no array");
    if (!check_keys(spec, "type count bytes same_as read_only offset memory " DATA_KEYS,
                    scope->error) ||
        (local && !check_keys(spec, "type count bytes", scope->error)) ||
        !read_type(arg, scope, json_at(spec, "type")) || !read_placement(arg, scope, spec))
        return false;
    if (json_at(spec, "same_as"))
        return read_sharing(arg, scope, spec);
    if (!read_restriction(arg, json_at(spec, "read_only"), scope->error))
        return false;
    bool typed = layout_scalars(&arg->param->layout) > 0 ||
                 (json_at(spec, "type") && !text_equal(get_string(spec, "type"), arg->param->type));
    const json_t *fill = json_at(spec, "fill");
    bool invents = !fill || text_equal(json_string_value(fill), "random") ||
                   (json_is_number(fill) && json_number_value(fill) == 0);
    if (!typed && (!invents || json_at(spec, "ramp") || json_is_array(json_at(spec, "values"))))
        return refuse(scope->error,
                      "the layout of a `%s` is not known here; give its data a `type`",
                      arg->param->type);
    return read_size(arg, scope, spec, typed) && (local || contents_read(arg, scope, spec, !typed));
}

bool buffer_read(struct plan_arg *arg, struct scope *scope, const json_t *given)
{
    if (json_is_null(given)) {
        arg->null = arg->sized = true;
        return arg->param->kind == PARAM_LOCAL
                   ? refuse(scope->error, "a local pointer cannot be null")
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

struct value {
    const struct layout *layout;
    unsigned char *bytes;
    bool *given; /* for each byte; unions overlap */
    struct scope *scope;
};

static bool store(const struct value *value, const struct field *field, size_t lane,
                  const json_t *given)
{
    size_t size = scalar_size(field->scalar), offset = field->offset + lane * size;
    memset(value->given + offset, true, size);
    bool ok = scope_store(value->scope, given, field->scalar, value->bytes + offset);
    return *field->name ? within(ok, "member", field->name, value->scope->error) : ok;
}

/* One number serves every lane of a vector or array, and a zero serves a whole struct. */
static bool assign_list(const struct value *value, const struct layout *member, const json_t *given)
{
    json_auto_t *leaves = spelling_flatten(given);
    size_t count = layout_scalars(member), next = 0;
    bool repeats = !json_is_array(given) && (member->field_count == 1 ||
                                             (json_is_number(given) && !json_number_value(given)));
    bool ok = repeats || json_array_size(leaves) == count ||
              refuse(value->scope->error, "it takes %zu value%s, not %zu", count,
                     count == 1 ? "" : "s", json_array_size(leaves));
    for (size_t i = 0; ok && i < member->field_count; i++)
        for (size_t lane = 0; ok && lane < member->fields[i].count; lane++)
            ok = store(value, &member->fields[i], lane,
                       repeats ? given : json_array_get(leaves, next++));
    return ok;
}

/* "v.y" or "y", where `v` or the whole value is a vector. */
static bool assign_lane(const struct value *value, const char *name, const json_t *given)
{
    static const char lanes[] = "xyzw";
    size_t length = strlen(name);
    const char *lane = length == 1 || (length > 2 && name[length - 2] == '.')
                           ? strchr(lanes, name[length - 1])
                           : NULL;
    size_t stem = length > 2 ? length - 2 : 0;
    for (size_t i = 0; lane && i < value->layout->field_count; i++) {
        const struct field *field = &value->layout->fields[i];
        if (strlen(field->name) == stem && strncmp(field->name, name, stem) == 0 &&
            field->count > 1 && (size_t)(lane - lanes) < field->count)
            return store(value, field, (size_t)(lane - lanes), given);
    }
    return refuse_member(value->layout, name, value->scope->error);
}

static bool assign(const struct value *value, const char *name, const json_t *given)
{
    struct layout member = layout_member(value->layout, name);
    if (member.field_count == 0)
        return assign_lane(value, name, given);
    if (!json_is_object(given) && !json_is_object(json_array_get(given, 0)))
        return assign_list(value, &member, given);
    struct arena *arena = value->scope->arena;
    JSON_EACH_PAIR (key, part, given)
        if (!assign(value, arena_printf(arena, "%s%s%s", name, *name && *key ? "." : "", key),
                    part))
            return false;
    JSON_EACH_ITEM (i, part, given)
        if (!assign(value, arena_printf(arena, "%s[%zu]", name, i), part))
            return false;
    return true;
}

static bool check_complete(const struct value *value)
{
    for (size_t i = 0; i < value->layout->field_count; i++) {
        const struct field *field = &value->layout->fields[i];
        for (size_t lane = 0; lane < field->count; lane++)
            if (!value->given[field->offset + lane * scalar_size(field->scalar)])
                return refuse(value->scope->error, "%s%s%s has no value",
                              *field->name ? "its member `" : "a lane", field->name,
                              *field->name ? "`" : "");
    }
    return true;
}

static bool read_members(struct plan_arg *arg, struct scope *scope, const json_t *given)
{
    arg->layout = arg->param->layout;
    if (layout_scalars(&arg->layout) == 0)
        return refuse(
            scope->error,
            "the layout of a `%s` is not known here; write type=float,fill=VALUE with its "
            "true type, or its bytes as hex:...",
            arg->param->type);
    arg->bytes = arg->layout.size;
    struct value value = { &arg->layout, arena_try_array(scope->arena, arg->bytes, 1, scope->error),
                           arena_try_array(scope->arena, arg->bytes, sizeof(bool), scope->error),
                           scope };
    arg->value = value.bytes;
    return value.bytes && value.given && assign(&value, "", given) && check_complete(&value);
}

/* A value may be described as a buffer of one element is. */
static bool read_data(struct plan_arg *arg, struct scope *scope, const json_t *given)
{
    clroof_error *error = scope->error;
    size_t size = arg->param->layout.size;
    if (!buffer_read(arg, scope, given))
        return false;
    if (arg->random || arg->same_as >= 0)
        return refuse(error, "it is passed by value, so it needs `fill` or `values`");
    if (!arg->sized)
        arg->bytes = size ? size : arg->layout.size;
    if ((size && arg->bytes != size) || arg->bytes > VALUE_LIMIT)
        return refuse(error, "%" PRIu64 " bytes is not the size of a `%s`%s", arg->bytes,
                      arg->param->type, size ? "" : " that a device could take");
    void *bytes = arena_array(scope->arena, arg->bytes, 1);
    arg->value = bytes;
    return plan_fill(arg, 0, bytes, arg->bytes, error);
}

static bool is_data(const struct param *param, const json_t *given)
{
    JSON_EACH_PAIR (key, part, given)
        if (has_word("type bytes count " DATA_KEYS, key) &&
            !layout_member(&param->layout, key).fields)
            return true;
    return g_str_has_prefix(get_string(given, ""), "hex:");
}

bool value_read(struct plan_arg *arg, struct scope *scope, const json_t *given)
{
    bool data = launch_array(scope->launch, given) || is_data(arg->param, given);
    bool ok = (data ? read_data : read_members)(arg, scope, given);
    arg->sized = true;
    return ok;
}
