#include "launch/setting.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/expr.h"
#include "base/file.h"
#include "launch/options.h"
#include "launch/spelling.h"

static bool wrong_shape(const struct setting *setting, const char *wanted)
{
    return fail(setting->error, CLROOF_INPUT, "it must be %s", wanted);
}

/* Files written on Windows have backslashes, but a name here may hold one too. */
static json_t *resolve(const char *folder, const char *name)
{
    char *path = path_join(folder, name);
    if (path && access(path, F_OK) != 0)
        for (char *slash = path; (slash = strchr(slash, '\\'));)
            *slash = '/';
    json_t *value = json_string_nocheck(path);
    free(path);
    return value;
}

static void resolve_key(json_t *object, const char *key, const char *folder)
{
    if (*get_string(object, key))
        put(object, key, resolve(folder, get_string(object, key)));
}

/* A new reference to `value` if it is a list, else a list of it alone. */
static json_t *listed(const json_t *value)
{
    return json_is_array(value) ? json_incref((json_t *)value) : json_pack("[O]", value);
}

static bool read_copy(const struct setting *setting, const json_t *value)
{
    put(setting->contents, setting->key, json_deep_copy(value));
    return true;
}

static bool read_format(const struct setting *setting, const json_t *value)
{
    return json_number_value(value) == 1 || same(json_string_value(value), "1") ||
           fail(setting->error, CLROOF_INPUT, "this release reads format 1; install a later one");
}

static bool read_name(const struct setting *setting, const json_t *value)
{
    if (json_string_length(value) == 0)
        return wrong_shape(setting, "a name in a string");
    if (same(setting->key, "kernel"))
        return read_copy(setting, value);
    put(setting->contents, setting->key, resolve(setting->folder, json_string_value(value)));
    return true;
}

static bool read_strings(const struct setting *setting, const json_t *value)
{
    json_t *items = listed(value), *item, *list = put_list(setting->contents, setting->key);
    size_t i;
    bool ok = true;
    json_array_foreach (items, i, item) {
        if (!json_is_string(item))
            ok = wrong_shape(setting, "a string or a list of strings");
        else if (same(setting->key, "include"))
            json_array_append_new(list, resolve(setting->folder, json_string_value(item)));
        else
            json_array_append_new(list, json_copy(item));
    }
    json_decref(items);
    return ok;
}

static void join_options(const json_t *words, const char *folder, struct text *out)
{
    for (size_t i = 0; i < json_array_size(words); i++) {
        const char *word = json_string_value(json_array_get(words, i));
        const char *next = json_string_value(json_array_get(words, i + 1));
        if (!starts_with(word, "-I") || (!word[2] && !next)) {
            options_quote(word, out);
            continue;
        }
        json_t *path = resolve(folder, word[2] ? word + 2 : next);
        options_quote("-I", out);
        options_quote(get_string(path, ""), out);
        json_decref(path);
        i += !word[2];
    }
}

static bool read_options(const struct setting *setting, const json_t *value)
{
    json_t *words = json_is_string(value) ? options_split(json_string_value(value), setting->error)
                                          : listed(value);
    bool ok = words != NULL;
    for (size_t i = 0; ok && i < json_array_size(words); i++)
        ok = json_is_string(json_array_get(words, i)) ||
             wrong_shape(setting, "a string or a list of words");
    struct text joined = { 0 };
    if (ok) {
        join_options(words, setting->folder, &joined);
        put(setting->contents, "options", json_string_nocheck(text_view(&joined)));
    }
    text_free(&joined);
    json_decref(words);
    return ok;
}

static bool read_define(const struct setting *setting, const json_t *value)
{
    json_t *macros = put_object(setting->contents, "define"), *body;
    const char *name;
    bool ok = json_is_object(value) || wrong_shape(setting, "an object such as {\"N\": 16}");
    json_object_foreach ((json_t *)value, name, body) {
        struct text definition = { 0 };
        text_printf(&definition, "%s=", name);
        spelling_show(body, &definition);
        ok = ok && options_define(macros, text_view(&definition), setting->error);
        text_free(&definition);
    }
    return ok;
}

static bool read_sizes(const struct setting *setting, const json_t *value)
{
    const char *text = json_string_value(value);
    if (same(setting->key, "local") && text && (!*text || has_word("auto null NULL", text))) {
        json_object_del(setting->contents, "local");
        return true;
    }
    json_t *sizes = text ? spelling_sizes(text) : listed(value);
    size_t count = json_array_size(sizes);
    put(setting->contents, setting->key, json_deep_copy(sizes));
    json_decref(sizes);
    return (count >= 1 && count <= 3) || wrong_shape(setting, "one, two or three sizes");
}

/* The last of two spellings for one parameter wins, so a new value goes to the end. */
bool setting_put_argument(const struct setting *setting, const char *name, json_t *value)
{
    json_t *args = put_object(setting->contents, "args");
    if (!within(value != NULL, "argument", name, setting->error))
        return false;
    json_object_del(args, name);
    return json_object_set_new_nocheck(args, name, value) == 0 || fail_memory(setting->error);
}

bool setting_argument(const struct setting *setting, const char *name, const json_t *given)
{
    json_t *value = json_is_string(given)
                        ? spelling_argument(json_string_value(given), setting->error)
                        : json_copy((json_t *)given);
    resolve_key(value, "file", setting->folder);
    return setting_put_argument(setting, name, value);
}

static bool read_args(const struct setting *setting, const json_t *value)
{
    const char *name;
    json_t *given;
    size_t i;
    json_object_foreach ((json_t *)value, name, given)
        if (!setting_argument(setting, name, given))
            return false;
    json_array_foreach (value, i, given) {
        char position[32];
        snprintf(position, sizeof position, "arg%zu", i);
        if (!setting_argument(setting, position, given))
            return false;
    }
    return json_is_object(value) || json_is_array(value) ||
           wrong_shape(setting, "an object with the arguments by name");
}

bool setting_param(const struct setting *setting, const char *name, const json_t *given)
{
    json_t *params = put_object(setting->contents, "params");
    if (!*name || name[name_length(name)])
        return fail(setting->error, CLROOF_INPUT, "`%.200s` cannot be a macro's name", name);
    if (!json_object_get(params, name) && json_object_size(params) >= 64)
        return fail(setting->error, CLROOF_INPUT, "there are more than the limit of 64 parameters");
    json_t *values = spelling_values(given, setting->error);
    if (values)
        put(params, name, values);
    return within(values != NULL, "parameter", name, setting->error);
}

static bool read_params(const struct setting *setting, const json_t *value)
{
    const char *name;
    json_t *given;
    json_object_foreach ((json_t *)value, name, given)
        if (!setting_param(setting, name, given))
            return false;
    return json_is_object(value) || wrong_shape(setting, "an object such as {\"N\": [8, 16]}");
}

/* The sweep checks these settings itself; only their paths are settled here. */
static bool read_sweep(const struct setting *setting, const json_t *value)
{
    json_t *sweep = json_deep_copy(value), *expected;
    const char *name, *reference = get_string(sweep, "reference");
    if (strchr(reference, '.'))
        resolve_key(sweep, "reference", setting->folder);
    json_object_foreach (get(sweep, "expect"), name, expected)
        resolve_key(expected, "file", setting->folder);
    put(setting->contents, "sweep", sweep);
    return true;
}

static const struct reader {
    const char *key;
    bool (*read)(const struct setting *setting, const json_t *value);
} readers[] = {
    { "format", read_format },   { "source", read_name },   { "kernel", read_name },
    { "options", read_options }, { "define", read_define }, { "include", read_strings },
    { "global", read_sizes },    { "local", read_sizes },   { "offset", read_sizes },
    { "args", read_args },       { "flops", read_copy },    { "bytes", read_copy },
    { "params", read_params },   { "where", read_strings }, { "sweep", read_sweep },
};

bool setting_read(const struct setting *setting, const json_t *value)
{
    for (size_t i = 0; i < COUNT(readers); i++)
        if (same(readers[i].key, setting->key) && !json_is_null(value))
            return within(readers[i].read(setting, value), "", setting->key, setting->error);
    return true;
}

bool settings_check(const json_t *contents, clroof_error *error)
{
    if (!json_is_object(contents))
        return fail(error, CLROOF_INPUT, "a launch is an object with \"source\" and \"global\"");
    if (get(contents, "kernels") && get(contents, "device"))
        return fail(error, CLROOF_INPUT, "this is a result, not a launch; try `clroof report`");
    struct text known = { 0 };
    for (size_t i = 0; i < COUNT(readers); i++)
        text_printf(&known, "%s%s", i ? " " : "", readers[i].key);
    /* A later format's keys would be unknown too, which is not the cause. */
    struct setting format = { .key = "format", .error = error };
    bool ok = (!get(contents, "format") || setting_read(&format, get(contents, "format"))) &&
              check_keys(contents, text_view(&known), error);
    text_free(&known);
    return ok && (*get_string(contents, "source") ||
                  fail(error, CLROOF_INPUT, "the launch needs \"source\": the kernel's file"));
}
