/* Every input becomes the contents of a launch file in one canonical form. A file's keys and the
 * flags go through the same readers, and differ only in the folder that their paths start from. */
#include "launch/launch.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/file.h"
#include "launch/options.h"
#include "launch/saved.h"
#include "launch/sim.h"
#include "launch/spelling.h"

struct clroof_launch {
    json_t *contents;
    json_t *file_params; /* the names of the parameters that no flag has given */
    bool embedded;
};

/* One key being read into a launch's contents. */
struct setting {
    json_t *contents;
    const char *key, *folder;
    clroof_error *error;
};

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
static bool put_argument(const struct setting *setting, const char *name, json_t *value)
{
    json_t *args = put_object(setting->contents, "args");
    if (!within(value != NULL, "argument", name, setting->error))
        return false;
    json_object_del(args, name);
    return json_object_set_new_nocheck(args, name, value) == 0 || fail_memory(setting->error);
}

static bool read_argument(const struct setting *setting, const char *name, const json_t *given)
{
    json_t *value = json_is_string(given)
                        ? spelling_argument(json_string_value(given), setting->error)
                        : json_copy((json_t *)given);
    if (json_is_string(get(value, "file")))
        put(value, "file", resolve(setting->folder, get_string(value, "file")));
    return put_argument(setting, name, value);
}

static bool read_args(const struct setting *setting, const json_t *value)
{
    const char *name;
    json_t *given;
    size_t i;
    json_object_foreach ((json_t *)value, name, given)
        if (!read_argument(setting, name, given))
            return false;
    json_array_foreach (value, i, given) {
        char position[32];
        snprintf(position, sizeof position, "arg%zu", i);
        if (!read_argument(setting, position, given))
            return false;
    }
    return json_is_object(value) || json_is_array(value) ||
           wrong_shape(setting, "an object with the arguments by name");
}

static bool read_param(const struct setting *setting, const char *name, const json_t *given)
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
        if (!read_param(setting, name, given))
            return false;
    return json_is_object(value) || wrong_shape(setting, "an object such as {\"N\": [8, 16]}");
}

static const struct reader {
    const char *key;
    bool (*read)(const struct setting *setting, const json_t *value);
} readers[] = {
    { "format", read_format },   { "source", read_name },   { "kernel", read_name },
    { "options", read_options }, { "define", read_define }, { "include", read_strings },
    { "global", read_sizes },    { "local", read_sizes },   { "offset", read_sizes },
    { "args", read_args },       { "flops", read_copy },    { "bytes", read_copy },
    { "params", read_params },   { "where", read_strings }, { "reference", read_copy },
    { "tolerance", read_copy },  { "sweep", read_copy },
};

static bool read_key(const struct setting *setting, const json_t *value)
{
    for (size_t i = 0; i < COUNT(readers); i++)
        if (same(readers[i].key, setting->key) && !json_is_null(value))
            return within(readers[i].read(setting, value), "", setting->key, setting->error);
    return true;
}

static bool check_outline(const json_t *contents, clroof_error *error)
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
    bool ok = (!get(contents, "format") || read_key(&format, get(contents, "format"))) &&
              check_keys(contents, text_view(&known), error);
    text_free(&known);
    return ok && (*get_string(contents, "source") ||
                  fail(error, CLROOF_INPUT, "the launch needs \"source\": the kernel's file"));
}

/* Takes over `contents`, and shares its larger parts. */
static clroof_launch *adopt(json_t *contents, const char *folder, clroof_error *error)
{
    clroof_launch *launch = calloc(1, sizeof *launch);
    bool ok = launch && contents ? check_outline(contents, error) : fail_memory(error);
    if (ok) {
        *launch = (clroof_launch){ .contents = json_object(), .embedded = !folder };
        struct setting setting = { launch->contents, NULL, folder ? folder : ".", error };
        json_t *value;
        json_object_foreach (contents, setting.key, value)
            ok = ok && read_key(&setting, value);
        launch->file_params = json_copy(get(launch->contents, "params"));
    }
    json_decref(contents);
    if (!ok)
        clroof_launch_free(launch);
    return ok ? launch : NULL;
}

clroof_launch *launch_from_json(const json_t *contents, const char *folder, clroof_error *error)
{
    return adopt(contents ? json_deep_copy(contents) : json_null(), folder, error);
}

json_t *t1_to_launch(const json_t *t1, const char *path, clroof_error *error);
#pragma weak t1_to_launch

static json_t *parse_json(const char *text, const char *path, clroof_error *error)
{
    json_t *root = saved_json(text, path, error);
    if (!get(root, "KernelSpecification"))
        return root;
    json_t *contents = t1_to_launch(root, path, error);
    json_decref(root);
    return contents;
}

static bool has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

clroof_launch *clroof_launch_open(const char *path, clroof_error *error)
{
    bool is_sim = has_extension(path, ".sim");
    if (!is_sim && !has_extension(path, ".json") && !has_extension(path, ".jsonc"))
        return adopt(json_pack("{so}", "source", json_string_nocheck(path)), ".", error);
    char *text = saved_read(path, error), *folder = path_folder(path);
    json_t *contents = NULL;
    if (text && folder)
        contents = is_sim ? sim_parse(text, path, error) : parse_json(text, path, error);
    else if (text)
        fail_memory(error);
    free(text);
    /* Oclgrind itself looks for the program in the current folder. */
    char *beside = is_sim && contents ? path_join(folder, get_string(contents, "source")) : NULL;
    bool here = beside && access(beside, F_OK) && !access(get_string(contents, "source"), F_OK);
    clroof_launch *launch = contents ? adopt(contents, here ? "." : folder, error) : NULL;
    if (contents && !launch)
        error_set(error, error->status, "%s: %s", path, error->message);
    free(beside);
    free(folder);
    return launch;
}

/* NAME.KEY=VALUE. A plain value that NAME had stays under the empty key. */
static bool set_member(const struct setting *setting, const char *name, const char *key,
                       const char *text)
{
    json_t *old = json_object_get(get(setting->contents, "args"), name);
    json_t *member = spelling_member(key, text, setting->error), *object = NULL;
    if (member) {
        object = json_is_object(old) ? json_copy(old) : json_object();
        if (old && !json_is_object(old) && !json_is_null(old))
            json_object_set(object, "", old);
        static const char *const rivals[] = { "count bytes", "fill ramp values file same_as" };
        const char *other;
        void *next;
        for (size_t i = 0; i < COUNT(rivals); i++)
            json_object_foreach_safe(object, next, other, old) if (has_word(rivals[i], key) &&
                                                                   has_word(rivals[i], other))
                json_object_del(object, other);
        json_object_del(object, key);
        json_object_set_new_nocheck(object, key, member);
    }
    return put_argument(setting, name, object);
}

static bool set_named(clroof_launch *launch, const struct setting *setting, char *name,
                      const json_t *value)
{
    if (same(setting->key, "param")) {
        json_object_del(launch->file_params, name);
        return read_param(setting, name, value);
    }
    /* A flag overrides the file, so it pins the file's parameter of the same name. */
    if (json_object_get(launch->file_params, name) && !same(name, json_string_value(value)))
        return read_param(setting, name, value);
    char *dot = strchr(name, '.');
    if (!dot)
        return read_argument(setting, name, value);
    *dot = '\0';
    return set_member(setting, name, dot + 1, json_string_value(value));
}

bool clroof_launch_set(clroof_launch *launch, const char *key, const char *value,
                       clroof_error *error)
{
    static const char keys[] =
        "kernel global local offset options flops bytes arg define include param where";
    if (!check_word(key, keys, "setting", error))
        return false;
    struct setting setting = { launch->contents, key, ".", error };
    bool named = has_word("arg param define", key);
    const char *equals = named ? strchr(value, '=') : NULL;
    char *name = strndup(value, strcspn(value, "="));
    json_t *text = json_string_nocheck(equals ? equals + 1 : named ? "1" : value);
    bool ok;
    if (!name || !text)
        ok = fail_memory(error);
    else if (!named)
        ok = read_key(&setting, text);
    else if (same(key, "define") && !json_object_get(launch->file_params, name))
        ok = options_define(put_object(launch->contents, "define"), value, error);
    else if (!same(key, "define") && (!equals || !*name))
        ok = fail(error, CLROOF_INPUT, "--%s takes NAME=VALUE, not `%.200s`", key, value);
    else
        ok = set_named(launch, &setting, name, text);
    json_decref(text);
    free(name);
    return ok;
}

void clroof_launch_free(clroof_launch *launch)
{
    if (!launch)
        return;
    json_decref(launch->contents);
    json_decref(launch->file_params);
    free(launch);
}

const json_t *launch_contents(const clroof_launch *launch)
{
    return launch->contents;
}

bool launch_is_embedded(const clroof_launch *launch)
{
    return launch->embedded;
}

json_t *launch_params(const clroof_launch *launch, const json_t *params)
{
    json_t *chosen = json_object(), *values;
    const char *name;
    json_object_foreach (get(launch->contents, "params"), name, values)
        put(chosen, name, json_copy(json_array_get(values, 0)));
    json_object_foreach ((json_t *)params, name, values)
        put(chosen, name, json_copy(values));
    return chosen;
}
