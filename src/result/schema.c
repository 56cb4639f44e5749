#include "result/schema.h"

#include <glib.h>
#include <string.h>

#include "base/json.h"
#include "result/table.h"

const struct schema double_schema = { SCHEMA_FIGURE, sizeof(double) },
                    int_schema = { SCHEMA_SIGNED, sizeof(int) },
                    unsigned_schema = { SCHEMA_UNSIGNED, sizeof(unsigned) },
                    int64_schema = { SCHEMA_SIGNED, sizeof(int64_t) },
                    uint64_schema = { SCHEMA_UNSIGNED, sizeof(uint64_t) },
                    bool_schema = { SCHEMA_BOOL, sizeof(bool) },
                    maybe_schema = { SCHEMA_MAYBE, sizeof(struct maybe) },
                    string_schema = { SCHEMA_STRING, sizeof(char *) },
                    literal_schema = { SCHEMA_LITERAL, sizeof(struct literal) },
                    string_list_schema = { SCHEMA_LIST, sizeof(string_list), &string_schema },
                    figure_list_schema = { SCHEMA_LIST, sizeof(figure_list), &double_schema },
                    size_list_schema = { SCHEMA_LIST, sizeof(size_list), &uint64_schema },
                    literal_list_schema = { SCHEMA_LIST, sizeof(literal_list), &literal_schema };

/* Two JSON objects, of the keys on which they differ. */
struct leftovers {
    const char *read;    /* as the file had them */
    const char *written; /* as the tables would have written them straight after */
};

/* Any value that a schema describes. It is copied in and out, since its true type is not this. */
union value {
    double figure;
    int32_t int32;
    uint32_t uint32; /* an enum, too */
    int64_t int64;
    bool flag;
    struct maybe maybe;
    const char *string;
    struct literal literal;
    char *pointer;
    LIST(char) list;
};

#define EACH_MEMBER(member_, schema)                                                               \
    for (const struct member *member_ = (schema)->members; /* NOLINT: it is a declarator */        \
         (member_) < (schema)->members + (schema)->count; (member_)++)

static union value value_at(const struct schema *schema, const char *place)
{
    union value value = { .list = { 0 } };
    memcpy(&value, place, MIN(schema->size, sizeof value));
    return value;
}

static const char *key_of(const struct member *member)
{
    return member->key ? member->key : member->name;
}

static bool is_blank(const struct schema *schema, const char *place)
{
    union value value = value_at(schema, place);
    switch (schema->kind) {
    case SCHEMA_FIGURE:
        return isnan(value.figure);
    case SCHEMA_MAYBE:
        return !value.maybe.known;
    case SCHEMA_LITERAL:
        return !value.literal.json;
    case SCHEMA_LIST:
    case SCHEMA_MAP:
        return value.list.count == 0;
    case SCHEMA_RECORD:
        EACH_MEMBER (member, schema)
            if (!is_blank(member->schema, place + member->offset))
                return false;
        return true;
    default:
        return value.int64 == 0;
    }
}

void *schema_blank(const struct schema *schema, void *record)
{
    memset(record, 0, schema->size);
    if (schema->kind == SCHEMA_FIGURE)
        *(double *)record = NAN;
    else if (schema->kind == SCHEMA_LITERAL)
        ((struct literal *)record)->number = NAN;
    else if (schema->kind == SCHEMA_RECORD)
        EACH_MEMBER (member, schema)
            schema_blank(member->schema, (char *)record + member->offset);
    return record;
}

const char *schema_word(const struct schema *schema, unsigned value)
{
    return value < schema->count ? or_empty(schema->words[value]) : "";
}

/* Writing. */

static json_t *write_value(const struct schema *schema, const char *place, bool whole);

static json_t *parse(const char *json)
{
    return json_loads(json, JSON_DECODE_ANY, NULL);
}

static bool is_omitted(const struct schema *schema, const struct member *member, const char *record)
{
    if (!member->omitted || !is_blank(member->schema, record + member->offset))
        return false;
    EACH_MEMBER (other, schema)
        if (other->offset + 1 == member->partner_end)
            return is_blank(other->schema, record + other->offset);
    return !member->is_wanted || !member->is_wanted(record);
}

/* NULL for a member that has no key. */
static json_t *write_member(const struct schema *schema, const struct member *member,
                            const char *record)
{
    if (is_omitted(schema, member, record))
        return NULL;
    if (member->blank_as && is_blank(member->schema, record + member->offset))
        return parse(member->blank_as);
    return write_value(member->schema, record + member->offset, member->whole);
}

/* The objects on the way are made even if `value` is NULL. */
static void put_at(json_t *object, const char *path, json_t *value)
{
    for (const char *dot; (dot = strchr(path, '.')); path = dot + 1) {
        g_autofree char *key = g_strndup(path, dot - path);
        object = put_object(object, key);
    }
    json_object_set_new(object, path, value);
}

/* A three-way merge: wherever `object` is still what was `written`, it gets what was `read`. */
static void restore(json_t *object, json_t *written, json_t *read)
{
    json_auto_t *keys = json_copy(written);
    json_object_update(keys, read);
    const char *key;
    const json_t *either;
    json_object_foreach (keys, key, either) {
        json_t *now = json_object_get(object, key), *then = json_object_get(written, key);
        json_t *original = json_object_get(read, key);
        bool unchanged = (!now && !then) || json_equal(now, then);
        if (unchanged && original)
            json_object_set(object, key, original);
        else if (unchanged)
            json_object_del(object, key);
        else if (json_is_object(now) && json_is_object(then) && json_is_object(original))
            restore(now, then, original);
    }
}

static const struct leftovers **leftovers_of(const struct schema *schema, const char *record)
{
    return (const struct leftovers **)(record + schema->leftovers_end - 1);
}

static json_t *write_record(const struct schema *schema, const char *record)
{
    json_t *object = json_object();
    EACH_MEMBER (member, schema)
        if (member->flat)
            json_object_update_new(object, write_member(schema, member, record));
        else
            put_at(object, key_of(member), write_member(schema, member, record));
    const struct leftovers *left = schema->leftovers_end ? *leftovers_of(schema, record) : NULL;
    if (left) {
        json_auto_t *written = parse(left->written), *read = parse(left->read);
        restore(object, written, read);
    }
    return object;
}

static json_t *write_list(const struct schema *item, const char *items, size_t count, bool whole)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, write_value(item, items + i * item->size, whole));
    return list;
}

static json_t *write_map(const struct schema *schema, const char *entries, size_t count, bool whole)
{
    json_t *map = json_object();
    for (size_t i = 0; i < count; i++) {
        const char *entry = entries + i * schema->entry_size;
        g_autofree char *name = g_utf8_make_valid(*(const char *const *)entry, -1);
        json_object_set_new(map, name, write_value(schema->item, entry + schema->value_at, whole));
    }
    return map;
}

static json_t *write_value(const struct schema *schema, const char *place, bool whole)
{
    union value value = value_at(schema, place);
    switch (schema->kind) {
    case SCHEMA_FIGURE:
        return whole && value.figure == floor(value.figure) && fabs(value.figure) < 0x1p63
                   ? json_integer((json_int_t)value.figure)
                   : json_figure(value.figure);
    case SCHEMA_SIGNED:
        return json_integer(schema->size == sizeof value.int32 ? value.int32 : value.int64);
    case SCHEMA_UNSIGNED:
        return json_integer(schema->size == sizeof value.uint32 ? value.uint32 : value.int64);
    case SCHEMA_BOOL:
        return json_boolean(value.flag);
    case SCHEMA_MAYBE:
        return value.maybe.known ? json_boolean(value.maybe.yes) : json_null();
    case SCHEMA_STRING:
        return json_text(value.string);
    case SCHEMA_LITERAL:
        return value.literal.json ? parse(value.literal.json) : json_null();
    case SCHEMA_ENUM:
        return json_text(value.uint32 < schema->count ? schema->words[value.uint32] : NULL);
    case SCHEMA_RECORD:
        return write_record(schema, place);
    case SCHEMA_POINTER:
        return schema_write(schema->item, value.pointer);
    case SCHEMA_LIST:
        return write_list(schema->item, value.list.items, value.list.count, whole);
    default:
        return write_map(schema, value.list.items, value.list.count, whole);
    }
}

json_t *schema_write(const struct schema *schema, const void *record)
{
    return record ? write_record(schema, record) : json_null();
}

char *schema_text(const struct schema *schema, const void *record)
{
    json_auto_t *json = schema_write(schema, record);
    return json_dumps(json, JSON_INDENT(1) | JSON_REAL_PRECISION(15));
}

/* Reading, always into a blank. */

static void read_value(const struct schema *schema, const json_t *json, char *place,
                       struct arena *arena);

static const char *spell(struct arena *arena, const json_t *json, size_t flags)
{
    return arena_keep(arena, json_dumps(json, flags | JSON_ENCODE_ANY));
}

struct literal literal_of(struct arena *arena, const json_t *value)
{
    if (!value || json_is_null(value))
        return (struct literal){ .number = NAN };
    return (struct literal){ spell(arena, value, 0),
                             json_is_string(value) ? arena_string(arena, json_string_value(value))
                                                   : spell(arena, value, JSON_REAL_PRECISION(15)),
                             json_is_number(value) ? json_number_value(value) : NAN };
}

static void read_members(const struct schema *schema, const json_t *object, char *record,
                         struct arena *arena)
{
    EACH_MEMBER (member, schema) {
        const struct schema *type = member->schema;
        char *place = record + member->offset;
        if (!member->flat) {
            const json_t *json = json_at(object, key_of(member));
            json_auto_t *blank = member->blank_as ? parse(member->blank_as) : NULL;
            if (!json_equal(json, blank))
                read_value(type, json, place, arena);
        } else if (type->kind == SCHEMA_RECORD) {
            read_members(type, object, place, arena);
        } else {
            const char *part = schema_read(type->item, object, arena);
            if (!is_blank(type->item, part))
                memcpy(place, &part, sizeof part);
        }
    }
}

static void read_record(const struct schema *schema, const json_t *object, char *record,
                        struct arena *arena)
{
    read_members(schema, object, record, arena);
    if (!schema->leftovers_end)
        return;
    json_auto_t *read = json_copy((json_t *)object), *written = write_record(schema, record);
    const char *key;
    const json_t *json;
    json_object_foreach ((json_t *)object, key, json) {
        if (json_equal(json, json_object_get(written, key))) {
            json_object_del(read, key);
            json_object_del(written, key);
        }
    }
    if (json_equal(read, written))
        return;
    struct leftovers left = { spell(arena, read, 0), spell(arena, written, 0) };
    *leftovers_of(schema, record) = arena_copy(arena, &left, 1, sizeof left);
}

static void read_item(const struct schema *schema, const json_t *json, char *place,
                      struct arena *arena)
{
    read_value(schema, json, schema_blank(schema, place), arena);
    if (schema->kind == SCHEMA_STRING && is_blank(schema, place))
        *(const char **)place = "";
}

static union value read_list(const struct schema *schema, const json_t *list, struct arena *arena)
{
    size_t count = json_array_size(list), size = schema->item->size;
    char *items = count ? arena_array(arena, count, size) : NULL;
    for (size_t i = 0; i < count; i++)
        read_item(schema->item, json_array_get(list, i), items + i * size, arena);
    return (union value){ .list = { items, count } };
}

static union value read_map(const struct schema *schema, const json_t *map, struct arena *arena)
{
    char *entries = arena_array(arena, json_object_size(map), schema->entry_size), *entry = entries;
    const char *name;
    const json_t *json;
    json_object_foreach ((json_t *)map, name, json) {
        *(const char **)entry = arena_string(arena, name);
        read_item(schema->item, json, entry + schema->value_at, arena);
        entry += schema->entry_size;
    }
    return (union value){ .list = { entries, json_object_size(map) } };
}

/* 0 for one that the member cannot hold. */
static union value read_integer(const struct schema *schema, const json_t *json)
{
    double figure = json_number_value(json);
    bool is_signed = schema->kind == SCHEMA_SIGNED, narrow = schema->size == sizeof(int32_t);
    double end = !narrow ? 0x1p63 : is_signed ? 0x1p31 : 0x1p32;
    int64_t integer = figure >= end || figure < (is_signed ? -end : 0) ? 0
                      : json_is_integer(json)                          ? json_integer_value(json)
                                                                       : (int64_t)figure;
    return narrow ? (union value){ .uint32 = (uint32_t)integer }
                  : (union value){ .int64 = integer };
}

static uint32_t read_word(const struct schema *schema, const char *word)
{
    for (uint32_t i = 0; word && i < schema->count; i++)
        if (g_strcmp0(schema->words[i], word) == 0)
            return i;
    return 0;
}

static void read_value(const struct schema *schema, const json_t *json, char *place,
                       struct arena *arena)
{
    const char *string = json_string_value(json);
    union value value;
    switch (schema->kind) {
    case SCHEMA_FIGURE:
        value.figure = json_is_number(json) ? json_number_value(json) : NAN;
        break;
    case SCHEMA_SIGNED:
    case SCHEMA_UNSIGNED:
        value = read_integer(schema, json);
        break;
    case SCHEMA_BOOL:
        value.flag = json_is_true(json);
        break;
    case SCHEMA_MAYBE:
        value.maybe = (struct maybe){ json_is_boolean(json), json_is_true(json) };
        break;
    case SCHEMA_STRING:
        value.string = string ? arena_string(arena, string) : NULL;
        break;
    case SCHEMA_LITERAL:
        value.literal = literal_of(arena, json);
        break;
    case SCHEMA_ENUM:
        value.uint32 = read_word(schema, string);
        break;
    case SCHEMA_RECORD:
        if (json_is_object(json))
            read_record(schema, json, place, arena);
        return;
    case SCHEMA_POINTER:
        value.pointer = schema_read(schema->item, json, arena);
        break;
    case SCHEMA_LIST:
        value = read_list(schema, json, arena);
        break;
    default:
        value = read_map(schema, json, arena);
    }
    memcpy(place, &value, schema->size);
}

void *schema_read(const struct schema *schema, const json_t *json, struct arena *arena)
{
    if (!json_is_object(json))
        return NULL;
    char *record = schema_blank(schema, arena_array(arena, 1, schema->size));
    read_record(schema, json, record, arena);
    return record;
}

void *schema_with_null(const struct schema *schema, const void *record, const char *path,
                       struct arena *arena)
{
    json_auto_t *whole = schema_write(schema, record);
    json_t *object = whole;
    g_auto(GStrv) keys = g_strsplit(path, ".", 0);
    char **key = keys;
    for (; key[1]; key++)
        object = json_at(object, *key) ? json_at(object, *key) : put_object(object, *key);
    if (!json_object_get(object, *key))
        json_put(object, *key, json_null());
    return schema_read(schema, whole, arena);
}

void *schema_copy(const struct schema *schema, const void *record, struct arena *arena)
{
    json_auto_t *json = schema_write(schema, record);
    return schema_read(schema, json, arena);
}

void *schema_without(const struct schema *schema, const void *record, const char *part,
                     struct arena *arena)
{
    json_auto_t *whole = schema_write(schema, record), *unwanted = json_text(part);
    g_autofree char *spelt = json_dumps(whole, 0), *quoted = json_dumps(unwanted, JSON_ENCODE_ANY);
    quoted[strlen(quoted) - 1] = '\0';
    g_auto(GStrv) pieces = g_strsplit(spelt, quoted + 1, 0);
    g_autofree char *joined = g_strjoinv("", pieces);
    json_auto_t *rest = parse(joined);
    return schema_read(schema, rest, arena);
}
