#include "launch/setting.h"

#include <string.h>

#include "base/path.h"
#include "base/text.h"
#include "launch/options.h"
#include "launch/refusal.h"
#include "launch/spelling.h"

static bool wrong_shape(const struct setting *setting, const char *wanted)
{
    return fail(setting->error, CLROOF_INPUT, "it must be %s", wanted);
}

/* Files written on Windows have backslashes, but a name here may hold one too. */
static json_t *resolve(const char *folder, const char *name)
{
    g_autofree char *path = path_join(folder, name);
    return json_string_nocheck(
        g_file_test(path, G_FILE_TEST_EXISTS) ? path : g_strdelimit(path, "\\", '/'));
}

static void resolve_key(json_t *object, const char *key, const char *folder)
{
    if (*get_string(object, key))
        json_put(object, key, resolve(folder, get_string(object, key)));
}

static bool read_copy(const struct setting *setting, const json_t *value)
{
    json_put(setting->contents, setting->key, json_deep_copy(value));
    return true;
}

static bool read_format(const struct setting *setting, const json_t *value)
{
    return json_number_value(value) == 1 || text_equal(json_string_value(value), "1") ||
           fail(setting->error, CLROOF_INPUT, "this release reads format 1; install a later one");
}

static bool read_name(const struct setting *setting, const json_t *value)
{
    if (json_string_length(value) == 0)
        return wrong_shape(setting, "a name in a string");
    if (text_equal(setting->key, "kernel"))
        return read_copy(setting, value);
    json_put(setting->contents, setting->key, resolve(setting->folder, json_string_value(value)));
    return true;
}

static bool read_strings(const struct setting *setting, const json_t *value)
{
    json_auto_t *items = spelling_list(value);
    json_t *item, *list = put_list(setting->contents, setting->key);
    size_t i;
    json_array_foreach (items, i, item) {
        if (!json_is_string(item))
            return wrong_shape(setting, "a string or a list of strings");
        json_array_append_new(list, text_equal(setting->key, "include")
                                        ? resolve(setting->folder, json_string_value(item))
                                        : json_copy(item));
    }
    return true;
}

/* For g_strfreev(). */
static char **option_words(const struct setting *setting, const json_t *value)
{
    if (json_is_string(value))
        return options_split(json_string_value(value), setting->error);
    g_auto(GStrv) words = g_new0(char *, json_array_size(value) + 1);
    bool listed = json_is_array(value);
    for (size_t i = 0; listed && i < json_array_size(value); i++)
        listed = (words[i] = g_strdup(json_string_value(json_array_get(value, i)))) != NULL;
    if (listed)
        return g_steal_pointer(&words);
    wrong_shape(setting, "a string or a list of words");
    return NULL;
}

static bool read_options(const struct setting *setting, const json_t *value)
{
    g_auto(GStrv) words = option_words(setting, value);
    if (!words)
        return false;
    g_autoptr(GString) joined = g_string_new(NULL);
    for (char **word = words; *word; word++) {
        if (!g_str_has_prefix(*word, "-I") || (!word[0][2] && !word[1])) {
            options_quote(*word, joined);
            continue;
        }
        json_auto_t *folder = resolve(setting->folder, word[0][2] ? *word + 2 : *++word);
        options_quote("-I", joined);
        options_quote(json_string_value(folder), joined);
    }
    json_put(setting->contents, "options", json_string_nocheck(joined->str));
    return true;
}

static bool read_define(const struct setting *setting, const json_t *value)
{
    json_t *macros = put_object(setting->contents, "define"), *body;
    const char *name;
    json_object_foreach ((json_t *)value, name, body) {
        g_autofree char *text = spelling_show(body);
        g_autofree char *definition = g_strdup_printf("%s=%s", name, text);
        if (!options_define(macros, definition, setting->error))
            return false;
    }
    return json_is_object(value) || wrong_shape(setting, "an object such as {\"N\": 16}");
}

static bool read_sizes(const struct setting *setting, const json_t *value)
{
    const char *text = json_string_value(value);
    if (text_equal(setting->key, "local") && text && (!*text || has_word("auto null NULL", text))) {
        json_object_del(setting->contents, "local");
        return true;
    }
    json_auto_t *sizes = text ? spelling_sizes(text) : spelling_list(value);
    size_t count = json_array_size(sizes);
    json_put(setting->contents, setting->key, json_deep_copy(sizes));
    return (count >= 1 && count <= 3) || wrong_shape(setting, "one, two or three sizes");
}

/* The last of two spellings for one parameter wins, so a new value goes to the end. */
bool setting_put_argument(const struct setting *setting, const char *name, json_t *value)
{
    json_t *args = put_object(setting->contents, "args");
    if (!within(value != NULL, "argument", name, setting->error))
        return false;
    json_object_del(args, name);
    json_object_set_new_nocheck(args, name, value);
    return true;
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
        g_autofree char *position = g_strdup_printf("arg%zu", i);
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
        json_put(params, name, values);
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
    json_object_foreach (json_at(sweep, "expect"), name, expected)
        resolve_key(expected, "file", setting->folder);
    json_put(setting->contents, "sweep", sweep);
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
        if (text_equal(readers[i].key, setting->key) && !json_is_null(value))
            return within(readers[i].read(setting, value), "", setting->key, setting->error);
    return true;
}

bool settings_check(const json_t *contents, clroof_error *error)
{
    if (!json_is_object(contents))
        return fail(error, CLROOF_INPUT, "a launch is an object with \"source\" and \"global\"");
    if (json_at(contents, "kernels") && json_at(contents, "device"))
        return fail(error, CLROOF_INPUT, "this is a result, not a launch; try `clroof report`");
    g_autoptr(GString) known = g_string_new(NULL);
    for (size_t i = 0; i < COUNT(readers); i++)
        g_string_append_printf(known, "%s%s", i ? " " : "", readers[i].key);
    /* A later format's keys would be unknown too, which is not the cause. */
    struct setting format = { .key = "format", .error = error };
    return (!json_at(contents, "format") || setting_read(&format, json_at(contents, "format"))) &&
           check_keys(contents, known->str, error) &&
           (*get_string(contents, "source") ||
            fail(error, CLROOF_INPUT, "the launch needs \"source\": the kernel's file"));
}
