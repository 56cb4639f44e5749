/* Records: plain structs that a table turns into JSON and back. result/table.h shows how to define
 * one; its users write `struct hole hole = BLANK(hole); LIST_ADD(arena, &hole.bolts, bolt);`.
 *
 * A value is blank when it is NAN, NULL, 0 (an integer or an enum), false, an empty list, or a
 * record of blanks. What is absent, null or of the wrong type reads as blank, so any string of a
 * record that was read may be NULL, save for those in a list. What the tables cannot say of a
 * record that was read (unknown keys and words, wrong types, nulls and absences) goes into its
 * `leftovers`, and is written back for as long as the member in question is not changed. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

#include "result/list.h"

struct json_t;
struct leftovers;
struct schema;

/* A flag that may be unknown, and then is not `yes`. */
struct maybe {
    bool known, yes;
};

static inline struct maybe maybe_of(bool yes)
{
    return (struct maybe){ true, yes };
}

/* An infinite figure is saved as unknown, so a quotient that may be one goes through this. */
static inline double finite_or_nan(double figure)
{
    return isfinite(figure) ? figure : NAN;
}

static inline const char *or_empty(const char *string)
{
    return string ? string : "";
}

/* A value of any JSON type, such as that of a sweep's parameter. Blank while `json` is NULL. */
struct literal {
    const char *json; /* its exact spelling */
    const char *text; /* for people: a string without quotes, a number to 15 digits */
    double number;    /* or NAN */
};
typedef LIST(struct literal) literal_list;

struct literal literal_of(struct arena *arena, const struct json_t *value);

/* Using records. `tag` is the struct's, as `hole` above. */

#define BLANK(tag) (*(struct tag *)schema_blank(&tag##_schema, &(struct tag){ 0 }))

/* A blank record in the arena. */
#define RECORD_NEW(arena, tag)                                                                     \
    ((struct tag *)schema_blank(&tag##_schema, arena_array(arena, 1, sizeof(struct tag))))

/* A copy in the arena that shares nothing, or NULL for NULL. It has only what the tables write. */
#define RECORD_COPY(arena, tag, record)                                                            \
    ((struct tag *)schema_copy(&tag##_schema, (const struct tag *){ record }, arena))

/* The same, with `part` taken out of every string. It must be too long to be part of a key. */
#define RECORD_WITHOUT(arena, tag, record, part)                                                   \
    ((struct tag *)schema_without(&tag##_schema, (const struct tag *){ record }, part, arena))

/* A copy that writes null at the dotted `path` if it would have no key there. Make it last. */
#define RECORD_WITH_NULL(arena, tag, record, path)                                                 \
    ((struct tag *)schema_with_null(&tag##_schema, (const struct tag *){ record }, path, arena))

/* A new JSON object, or JSON's null for NULL. */
#define RECORD_WRITE(tag, record) schema_write(&tag##_schema, (const struct tag *){ record })

/* A new record in the arena, or NULL unless `json` is an object. It keeps no pointer into it. */
#define RECORD_READ(arena, tag, json) ((struct tag *)schema_read(&tag##_schema, json, arena))

/* The record as indented JSON with no final newline, for g_free(). */
#define RECORD_TEXT(tag, record) schema_text(&tag##_schema, (const struct tag *){ record })

/* An enum's word; "" where it has none. */
#define WORD(tag, value) schema_word(&tag##_schema, value)

/* For the macros above. */
void *schema_blank(const struct schema *schema, void *record);
void *schema_copy(const struct schema *schema, const void *record, struct arena *arena);
void *schema_without(const struct schema *schema, const void *record, const char *part,
                     struct arena *arena);
void *schema_with_null(const struct schema *schema, const void *record, const char *path,
                       struct arena *arena);
struct json_t *schema_write(const struct schema *schema, const void *record);
void *schema_read(const struct schema *schema, const struct json_t *json, struct arena *arena);
char *schema_text(const struct schema *schema, const void *record);
const char *schema_word(const struct schema *schema, unsigned value);
