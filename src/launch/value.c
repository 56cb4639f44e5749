#include "launch/value.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "launch/buffer.h"
#include "launch/contents.h"
#include "launch/fill.h"
#include "launch/refusal.h"
#include "launch/spelling.h"

/* Far above the 4 KiB or so that devices take. */
enum { VALUE_LIMIT = 1 << 20 };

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
              fail(value->scope->error, CLROOF_INPUT, "it takes %zu value%s, not %zu", count,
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
    const char *key;
    json_t *part;
    size_t i;
    json_object_foreach ((json_t *)given, key, part)
        if (!assign(value, arena_printf(arena, "%s%s%s", name, *name && *key ? "." : "", key),
                    part))
            return false;
    json_array_foreach (given, i, part)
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
                return fail(value->scope->error, CLROOF_INPUT, "%s%s%s has no value",
                            *field->name ? "its member `" : "a lane", field->name,
                            *field->name ? "`" : "");
    }
    return true;
}

static bool read_members(struct plan_arg *arg, struct scope *scope, const json_t *given)
{
    arg->layout = arg->param->layout;
    if (layout_scalars(&arg->layout) == 0)
        return fail(scope->error, CLROOF_INPUT,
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
        return fail(error, CLROOF_INPUT, "it is passed by value, so it needs `fill` or `values`");
    if (!arg->sized)
        arg->bytes = size ? size : arg->layout.size;
    if ((size && arg->bytes != size) || arg->bytes > VALUE_LIMIT)
        return fail(error, CLROOF_INPUT, "%" PRIu64 " bytes is not the size of a `%s`%s",
                    arg->bytes, arg->param->type, size ? "" : " that a device could take");
    void *bytes = arena_array(scope->arena, arg->bytes, 1);
    arg->value = bytes;
    return plan_fill(arg, 0, bytes, arg->bytes, error);
}

static bool is_data(const struct param *param, const json_t *given)
{
    const char *key;
    json_t *part;
    json_object_foreach ((json_t *)given, key, part)
        if (has_word("type bytes count " DATA_KEYS, key) &&
            !layout_member(&param->layout, key).fields)
            return true;
    return g_str_has_prefix(get_string(given, ""), "hex:");
}

bool value_read(struct plan_arg *arg, struct scope *scope, const json_t *given)
{
    bool ok = (is_data(arg->param, given) ? read_data : read_members)(arg, scope, given);
    arg->sized = true;
    return ok;
}
