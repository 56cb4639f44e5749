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

struct leftover {
    const char *key;
    const char *json; /* NULL if the key was absent */
    const struct leftover *next;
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
    const char *dot = strrchr(member->name, '.');
    return member->key ? member->key : dot ? dot + 1 : member->name;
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
            return is_blank(other->schema, record + other->offset) != member->beside;
    return !member->is_wanted || !member->is_wanted(record);
}

static json_t *write_blank(const struct schema *schema)
{
    return schema_write(schema, schema_blank(schema, g_alloca(schema->size)));
}

/* NULL for a member that has no key. */
static json_t *write_member(const struct schema *schema, const struct member *member,
                            const char *record)
{
    if (is_omitted(schema, member, record))
        return NULL;
    if ((member->nulled || member->null_as) && is_blank(member->schema, record + member->offset))
        return member->nulled ? json_null() : write_blank(member->null_as);
    return write_value(member->schema, record + member->offset, member->whole);
}

static bool is_left_over(const struct leftover *leftover, const char *key)
{
    while (leftover && strcmp(leftover->key, key) != 0)
        leftover = leftover->next;
    return leftover != NULL;
}

static void write_members(json_t *object, const struct schema *schema, const char *record,
                          const struct leftover *leftovers)
{
    EACH_MEMBER (member, schema) {
        const struct schema *type = member->schema;
        const char *place = record + member->offset;
        if (!member->flat) {
            if (!is_left_over(leftovers, key_of(member)) || !is_blank(type, place))
                json_object_set_new(object, key_of(member), write_member(schema, member, record));
        } else if (type->kind == SCHEMA_POINTER) {
            if (!is_blank(type, place))
                write_members(object, type->item, value_at(type, place).pointer, leftovers);
        } else if (!is_omitted(schema, member, record)) {
            write_members(object, type, place, leftovers);
        }
    }
}

static json_t *write_record(const struct schema *schema, const char *record)
{
    const struct leftover *leftover =
        schema->leftovers_end ? *(struct leftover *const *)(record + schema->leftovers_end - 1)
                              : NULL;
    json_t *object = json_object();
    write_members(object, schema, record, leftover);
    for (; leftover; leftover = leftover->next)
        if (leftover->json && !json_object_get(object, leftover->key))
            json_object_set_new(object, leftover->key, parse(leftover->json));
    return object;
}

static json_t *write_list(const struct schema *schema, const char *items, size_t count, bool whole)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list,
                              write_value(schema->item, items + i * schema->item->size, whole));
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
        return write_list(schema, value.list.items, value.list.count, whole);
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

figure_map schema_figures(const struct schema *schema, const void *record, struct arena *arena)
{
    json_auto_t *object = schema_write(schema, record);
    figure_map figures = { 0 };
    const char *key;
    const json_t *json;
    json_object_foreach (object, key, json)
        if (json_is_number(json))
            LIST_ADD(arena, &figures, { arena_string(arena, key), json_number_value(json) });
    return figures;
}

/* Reading, always into a blank. */

static void read_value(const struct schema *schema, const json_t *json, char *place,
                       struct arena *arena);

static const char *spell(struct arena *arena, const json_t *json, size_t flags)
{
    size_t size = json_dumpb(json, NULL, 0, flags | JSON_ENCODE_ANY);
    char *text = arena_array(arena, size + 1, 1);
    json_dumpb(json, text, size, flags | JSON_ENCODE_ANY);
    return text;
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

static const struct schema *record_of(const struct member *member)
{
    return member->schema->kind == SCHEMA_POINTER ? member->schema->item : member->schema;
}

static bool has_any_key(const json_t *object, const struct schema *schema)
{
    EACH_MEMBER (member, schema)
        if (member->flat ? has_any_key(object, record_of(member))
                         : json_object_get(object, key_of(member)) != NULL)
            return true;
    return false;
}

/* One object being read. */
struct reading {
    json_t *untaken;             /* its keys that no member will write as they are */
    const struct leftover **end; /* of its leftovers */
    struct arena *arena;
};

static void leave_over(struct reading *reading, const char *key, const json_t *json)
{
    struct leftover *leftover = arena_array(reading->arena, 1, sizeof *leftover);
    *leftover = (struct leftover){ arena_string(reading->arena, key),
                                   json ? spell(reading->arena, json, 0) : NULL };
    *reading->end = leftover;
    reading->end = &leftover->next;
}

static void read_members(const json_t *object, const struct schema *schema, char *record,
                         struct arena *arena)
{
    EACH_MEMBER (member, schema) {
        char *place = record + member->offset;
        if (!member->flat) {
            const json_t *json = json_object_get(object, key_of(member));
            json_auto_t *blank = member->null_as ? write_blank(member->null_as) : NULL;
            if (!json_equal(json, blank))
                read_value(member->schema, json, place, arena);
        } else if (member->schema->kind == SCHEMA_RECORD) {
            read_members(object, member->schema, place, arena);
        } else if (has_any_key(object, record_of(member))) {
            char *part =
                schema_blank(record_of(member), arena_array(arena, 1, record_of(member)->size));
            memcpy(place, &part, sizeof part);
            read_members(object, record_of(member), part, arena);
        }
    }
}

/* Takes the keys that write_members() would give back, and notes those that it would add. */
static void take_keys(struct reading *reading, const struct schema *schema, const char *record)
{
    EACH_MEMBER (member, schema) {
        const struct schema *type = member->schema;
        const char *place = record + member->offset, *key = key_of(member);
        if (member->flat && type->kind == SCHEMA_POINTER) {
            if (!is_blank(type, place))
                take_keys(reading, type->item, value_at(type, place).pointer);
        } else if (member->flat) {
            if (!is_omitted(schema, member, record))
                take_keys(reading, type, place);
        } else if (!is_blank(type, place)) {
            json_object_del(reading->untaken, key);
        } else {
            json_auto_t *ours = write_member(schema, member, record);
            const json_t *theirs = json_object_get(reading->untaken, key);
            if (ours && !theirs)
                leave_over(reading, key, NULL);
            else if (json_equal(ours, theirs))
                json_object_del(reading->untaken, key);
        }
    }
}

static void read_record(const struct schema *schema, const json_t *object, char *record,
                        struct arena *arena)
{
    read_members(object, schema, record, arena);
    if (!schema->leftovers_end)
        return;
    json_auto_t *untaken = json_copy((json_t *)object);
    struct reading reading = { untaken,
                               (const struct leftover **)(record + schema->leftovers_end - 1),
                               arena };
    take_keys(&reading, schema, record);
    const char *key;
    const json_t *json;
    json_object_foreach (untaken, key, json)
        leave_over(&reading, key, json);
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
        object = put_object(object, *key);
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
