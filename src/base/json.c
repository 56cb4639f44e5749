#include "base/json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

json_t *json_at(const json_t *root, const char *path)
{
    json_t *value = (json_t *)root;
    while (value && *path) {
        size_t length = strcspn(path, ".");
        if (!json_is_array(value))
            value = json_object_getn(value, path, length);
        else if (strspn(path, DIGITS) == length)
            value = json_array_get(value, strtoul(path, NULL, 10));
        else
            value = NULL;
        path += length + (path[length] == '.');
    }
    return value;
}

double get_number(const json_t *root, const char *path)
{
    const json_t *value = json_at(root, path);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

int64_t get_integer(const json_t *root, const char *path)
{
    const json_t *value = json_at(root, path);
    if (json_is_real(value) && fabs(json_real_value(value)) < 0x1p63)
        return (int64_t)json_real_value(value);
    return json_integer_value(value);
}

bool get_flag(const json_t *root, const char *path)
{
    const json_t *value = json_at(root, path);
    return json_is_true(value);
}

const char *get_string(const json_t *root, const char *path)
{
    const char *string = json_string_value(json_at(root, path));
    return string ? string : "";
}

/* Jansson goes on without what it cannot allocate, which would lose a value in silence. */
static json_t *allocated(json_t *value)
{
    if (!value)
        abort();
    return value;
}

json_t *json_figure(double value)
{
    return isfinite(value) ? allocated(json_real(value)) : json_null();
}

json_t *json_text(const char *string)
{
    g_autofree char *valid = string ? g_utf8_make_valid(string, -1) : NULL;
    return valid ? allocated(json_string_nocheck(valid)) : json_null();
}

void json_add(json_t *list, json_t *value)
{
    if (json_array_append_new(list, allocated(value)) != 0 && json_is_array(list))
        abort();
}

json_t *json_integers(const uint64_t *numbers, size_t count)
{
    json_t *list = allocated(json_array());
    for (size_t i = 0; i < count; i++)
        json_add(list, json_integer((json_int_t)numbers[i]));
    return list;
}

void json_put(json_t *object, const char *key, json_t *value)
{
    g_autofree char *mended = g_utf8_validate(key, -1, NULL) ? NULL : g_utf8_make_valid(key, -1);
    if (json_object_set_new(object, mended ? mended : key, value ? value : json_null()) != 0 &&
        json_is_object(object))
        abort();
}

void put_number(json_t *object, const char *key, double value)
{
    json_put(object, key, json_figure(value));
}

void put_integer(json_t *object, const char *key, int64_t value)
{
    json_put(object, key, allocated(json_integer(value)));
}

void put_flag(json_t *object, const char *key, bool value)
{
    json_put(object, key, json_boolean(value));
}

void put_string(json_t *object, const char *key, const char *value)
{
    json_put(object, key, json_text(value));
}

json_t *put_object(json_t *object, const char *key)
{
    if (!json_is_object(json_object_get(object, key)))
        json_put(object, key, allocated(json_object()));
    return json_object_get(object, key);
}

json_t *put_list(json_t *object, const char *key)
{
    if (!json_is_array(json_object_get(object, key)))
        json_put(object, key, allocated(json_array()));
    return json_object_get(object, key);
}

json_t *append_object(json_t *list)
{
    json_t *object = json_object();
    json_add(list, object);
    return json_is_array(list) ? object : NULL;
}
