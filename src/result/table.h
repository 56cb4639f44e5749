/* Defining a record (result/schema.h). The header of a topic has
 *
 *     enum shape { SHAPE_UNKNOWN, SHAPE_ROUND };
 *     struct hole {
 *         enum shape shape;
 *         double depth, turns;
 *         LIST(struct bolt) bolts;
 *         const struct leftover *leftovers;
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

/* The rows of a table. Each may end with options. */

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

/* A nameless struct, which needs its own `leftovers`, and the rows for it: `field.a`, `field.b`. */
#define GROUP_MEMBER(type, field, ...) GROUP(type, field, ((const struct member[]){ __VA_ARGS__ }))

/* Options, beside `.key = "name"` for a key that is not the (last part of the) member's name. */

#define WHOLE .whole = true     /* doubles that are whole numbers are written as integers */
#define OMITTED .omitted = true /* no key while it is blank */
#define NULLED .nulled = true   /* null while it is blank, in place of 0, false, [] or {...} */
/* No key while both it and another member are blank. */
#define OMITTED_WITH(type, other) .omitted = true, .partner_end = offsetof(type, other) + 1
/* No key while it is blank and another member is not. */
#define OMITTED_BESIDE(type, other) OMITTED_WITH(type, other), .beside = true
/* No key while it is blank, unless this function of the record says that there is one. */
#define OMITTED_UNLESS(function) .omitted = true, .is_wanted = (function)
/* A NULL pointer is, both ways, the blank record of this other schema. */
#define NULL_AS(schema) .null_as = (schema)
/* A record's keys stand among its parent's: none if it is NULL, or blank and OMITTED. A pointer
 * is read as NULL unless one of its keys is there. */
#define FLAT .flat = true

/* Defines tag_schema from tag_members. */
#define RECORD_SCHEMA(tag) const struct schema tag##_schema = TABLE(struct tag, tag##_members)

/* The same for a struct without `leftovers`: one that is only ever FLAT, or is never saved. */
#define PLAIN_SCHEMA(tag)                                                                          \
    const struct schema tag##_schema = SCHEMA_FROM_TABLE(struct tag, tag##_members, )

/* Initialises a second schema of one struct, for ROW(type, field, &schema). */
#define TABLE(type, rows)                                                                          \
    SCHEMA_FROM_TABLE(type, rows, .leftovers_end = offsetof(type, leftovers) + 1)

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
    const char *key;
    bool whole, omitted, beside, nulled, flat;
    size_t partner_end; /* 1 past its offset, or 0 */
    bool (*is_wanted)(const void *record);
    const struct schema *null_as;
};

extern const struct schema double_schema, int_schema, unsigned_schema, int64_schema, uint64_schema,
    bool_schema, maybe_schema, string_schema, literal_schema, string_list_schema,
    figure_list_schema, size_list_schema, literal_list_schema;

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types */
#define FIELD(type, field) (((type *)0)->field)
#define ROW(type, field, ...) { #field, offsetof(type, field), __VA_ARGS__ }
#define GROUP(type, field, rows)                                                                   \
    { #field, 0, &(const struct schema){ SCHEMA_RECORD, .members = rows, .count = COUNT(rows),     \
                                         .leftovers_end = offsetof(type, field.leftovers) + 1 } }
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
#define SCHEMA_FROM_TABLE(type, rows, ...)                                                         \
    { SCHEMA_RECORD, sizeof(type), .members = rows, .count = COUNT(rows), __VA_ARGS__ }
/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */
