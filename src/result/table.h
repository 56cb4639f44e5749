/* Defining a record (result/schema.h). The header of a topic has
 *
 *     enum shape { SHAPE_UNKNOWN, SHAPE_ROUND };
 *     struct hole {
 *         enum shape shape;
 *         double depth, turns;
 *         LIST(struct bolt) bolts;
 *     };
 *     extern const struct schema shape_schema, hole_schema;
 *
 * its source has the tables, where a member of the wrong name or type does not compile,
 *
 *     ENUM_SCHEMA(shape, [SHAPE_ROUND] = "round");
 *     static const struct member hole_members[] = {
 *         ENUM_MEMBER(struct hole, shape, shape),
 *         MEMBER(struct hole, depth, .key = "depth_m"),
 *         MEMBER(struct hole, turns, WHOLE, OMITTED),
 *         LIST_MEMBER(struct hole, bolts, bolt),
 *     };
 *     RECORD_SCHEMA(hole);
 */
#pragma once

#include "result/schema.h"

/* The rows of a table. Each may end with options. The key is the member's name, and one with dots,
 * such as `rim.width`, stands in a nested object. */

/* A double, an integer, a bool, a string, a maybe, a literal, or a list named in these headers. */
#define MEMBER(type, field, ...) ROW(type, field, SCHEMA_OF(FIELD(type, field)), __VA_ARGS__)

#define ENUM_MEMBER(type, field, tag, ...)                                                         \
    ROW(type, field, SCHEMA_IF(FIELD(type, field), enum tag, tag), __VA_ARGS__)

/* A record, or a pointer to one that may be NULL. */
#define RECORD_MEMBER(type, field, tag, ...)                                                       \
    ROW(type, field,                                                                               \
        _Generic(&FIELD(type, field), struct tag *: &tag##_schema,                                 \
                 struct tag **: POINTER_TO(tag), const struct tag **: POINTER_TO(tag)),            \
        __VA_ARGS__)

/* A LIST of records. */
#define LIST_MEMBER(type, field, tag, ...)                                                         \
    ROW(type, field,                                                                               \
        (&(const struct schema){ SCHEMA_LIST, sizeof FIELD(type, field),                           \
                                 SCHEMA_IF(*FIELD(type, field).items, struct tag, tag) }),         \
        __VA_ARGS__)

/* A MAP of what MEMBER takes. */
#define MAP_MEMBER(type, field, ...)                                                               \
    ROW(type, field,                                                                               \
        (&(const struct schema){                                                                   \
            SCHEMA_MAP, sizeof FIELD(type, field), SCHEMA_OF(FIELD(type, field).items->value),     \
            .entry_size = sizeof *FIELD(type, field).items,                                        \
            .value_at = offsetof(__typeof__(*FIELD(type, field).items), value) }),                 \
        __VA_ARGS__)

/* Options, beside `.key = "name"` for another key. */

/* Doubles that are whole numbers are written as integers. */
#define WHOLE .whole = true
/* A record's keys stand among its parent's. */
#define FLAT .flat = true
/* While it is blank, it is written as this JSON, in place of 0, false, [] or null. */
#define BLANK_AS(json) .blank_as = (json)
/* While it is blank it has no key: always; if another member is blank too; or unless a function of
 * the record wants one. */
#define OMITTED .omitted = true
#define OMITTED_WITH(type, other) OMITTED, .partner_end = offsetof(type, other) + 1
#define OMITTED_UNLESS(function) OMITTED, .is_wanted = (function)

/* Defines tag_schema from tag_members. */
#define RECORD_SCHEMA(tag) TABLE_SCHEMA(tag, 0)

/* The same for a struct with `leftovers`, which serve the records within it too. So only one that
 * is taken from a saved result on its own needs them. */
#define OPEN_SCHEMA(tag) TABLE_SCHEMA(tag, offsetof(struct tag, leftovers) + 1)

/* Defines tag_schema from the enum's words. A value without one is null. */
#define ENUM_SCHEMA(tag, ...)                                                                      \
    static const char *const tag##_words[] = { __VA_ARGS__ };                                      \
    const struct schema tag##_schema = { SCHEMA_ENUM, sizeof(enum tag), .words = tag##_words,      \
                                         .count = COUNT(tag##_words) }

/* The rest is how the macros work. */

struct schema {
    enum {
        SCHEMA_FIGURE,
        SCHEMA_SIGNED,
        SCHEMA_UNSIGNED,
        SCHEMA_BOOL,
        SCHEMA_MAYBE,
        SCHEMA_STRING,
        SCHEMA_LITERAL,
        SCHEMA_ENUM,
        SCHEMA_RECORD,
        SCHEMA_POINTER,
        SCHEMA_LIST,
        SCHEMA_MAP,
    } kind;
    size_t size;
    const struct schema *item; /* of a pointer, list or map */
    const struct member *members;
    const char *const *words;
    size_t count;                /* of either */
    size_t leftovers_end;        /* 1 past their offset, or 0 */
    size_t entry_size, value_at; /* of a map */
};

struct member {
    const char *name;
    size_t offset;
    const struct schema *schema;
    const char *key, *blank_as;
    bool whole, omitted, flat;
    size_t partner_end; /* 1 past its offset, or 0 */
    bool (*is_wanted)(const void *record);
};

extern const struct schema double_schema, int_schema, unsigned_schema, int64_schema, uint64_schema,
    bool_schema, maybe_schema, string_schema, literal_schema, string_list_schema,
    figure_list_schema, size_list_schema, literal_list_schema;

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types */
#define FIELD(type, field) (((type *)0)->field)
#define ROW(type, field, ...) { #field, offsetof(type, field), __VA_ARGS__ }
#define SCHEMA_IF(value, type, tag) _Generic(value, type: &tag##_schema)
#define POINTER_TO(tag) &(const struct schema){ SCHEMA_POINTER, sizeof(void *), &tag##_schema }
#define SCHEMA_OF(value)                                                                           \
    _Generic(&(value), double *: &double_schema, bool *: &bool_schema,                             \
             int *: &int_schema, unsigned *: &unsigned_schema,                                     \
             int64_t *: &int64_schema, uint64_t *: &uint64_schema,                                 \
             const char **: &string_schema, string_list *: &string_list_schema,                    \
             struct maybe *: &maybe_schema, struct literal *: &literal_schema,                     \
             figure_list *: &figure_list_schema, size_list *: &size_list_schema,                   \
             literal_list *: &literal_list_schema)
#define TABLE_SCHEMA(tag, end)                                                                     \
    const struct schema tag##_schema = { SCHEMA_RECORD, sizeof(struct tag), .leftovers_end = end,  \
                                         .members = tag##_members, .count = COUNT(tag##_members) }
/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */
