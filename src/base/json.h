/* Jansson, with clroof's convention: an unknown figure is NAN in C and null in JSON.
 * Readers take a dotted path such as "time.median_s" or "kernels.0", and accept NULL.
 * Writers abort when they cannot allocate. */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"

json_t *json_at(const json_t *root, const char *path);

/* NAN when absent. */
double get_number(const json_t *root, const char *path);

/* 0 when absent. */
int64_t get_integer(const json_t *root, const char *path);
bool get_flag(const json_t *root, const char *path);

/* "" when absent. */
const char *get_string(const json_t *root, const char *path);

/* A number, or null when it is not finite. */
json_t *json_figure(double value);

/* A string with invalid UTF-8 replaced, or null for NULL. */
json_t *json_text(const char *string);

json_t *json_integers(const uint64_t *numbers, size_t count);

/* Writers set one key of an object; json_put() takes over `value`, and writes NULL as null. */
void json_put(json_t *object, const char *key, json_t *value);
void put_number(json_t *object, const char *key, double value);
void put_integer(json_t *object, const char *key, int64_t value);
void put_flag(json_t *object, const char *key, bool value);
void put_string(json_t *object, const char *key, const char *value);

/* The object or list under `key`, created if it is not there. The parent owns it. */
json_t *put_object(json_t *object, const char *key);
json_t *put_list(json_t *object, const char *key);

/* Appends `value`, and takes it over. */
void json_add(json_t *list, json_t *value);

/* A new object at the end of `list`, which owns it. */
json_t *append_object(json_t *list);

/* Loops that declare their variables. Each does nothing on a value of the other kind, or NULL. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declarators */
#define JSON_EACH_PAIR(key, value, object)                                                         \
    for (json_t * value, *key##_in = (json_t *)(object); key##_in; key##_in = NULL)                \
        for (const char *key = json_object_iter_key(json_object_iter(key##_in));                   \
             key && (value = json_object_iter_value(json_object_key_to_iter(key)));                \
             key = json_object_iter_key(                                                           \
                 json_object_iter_next(key##_in, json_object_key_to_iter(key))))
#define JSON_EACH_ITEM(index, value, list)                                                         \
    for (json_t * value, *index##_in = (json_t *)(list); index##_in; index##_in = NULL)            \
        for (size_t index = 0; (value = json_array_get(index##_in, index)); index++)
/* NOLINTEND(bugprone-macro-parentheses) */
