/* Every input becomes the contents of a launch file, which flags then change. */
#include "launch/launch.h"

#include <string.h>

#include "base/embedded.h"
#include "base/expr.h"
#include "base/path.h"
#include "base/text.h"
#include "launch/memory.h"
#include "launch/options.h"
#include "launch/refusal.h"
#include "launch/saved.h"
#include "launch/sim.h"
#include "launch/spelling.h"
#include "launch/t1.h"

/* One key being brought into its canonical form. A file's keys and the flags go through the same
 * readers, and differ only in the folder that their paths start from. */
struct setting {
    json_t *contents; /* the launch's, which the key goes into */
    const char *key, *folder;
    clroof_error *error;
};

static bool wrong_shape(const struct setting *setting, const char *wanted)
{
    return refuse(setting->error, "it must be %s", wanted);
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
           refuse(setting->error, "this release reads format 1; install a later one");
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
    json_t *list = put_list(setting->contents, setting->key);
    JSON_EACH_ITEM (i, item, items) {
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
    json_t *macros = put_object(setting->contents, "define");
    JSON_EACH_PAIR (name, body, value) {
        g_autofree char *text = spelling_show(body);
        g_autofree char *definition = g_strdup_printf("%s=%s", name, text);
        if (!options_define(macros, definition, setting->error))
            return false;
    }
    return json_is_object(value) || wrong_shape(setting, "an object such as {\"N\": 16}");
}

/* spirv.c checks them. */
static bool read_constants(const struct setting *setting, const json_t *value)
{
    json_object_update(put_object(setting->contents, "constants"), (json_t *)value);
    return json_is_object(value) || wrong_shape(setting, "an object such as {\"0\": 16}");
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

/* The last of two spellings for one parameter wins, so a new value goes to the end.
 * Takes over `value`, which is canonical already, or NULL if reading it has failed. */
static bool setting_put_argument(const struct setting *setting, const char *name, json_t *value)
{
    json_t *args = put_object(setting->contents, "args");
    if (!within(value != NULL, "argument", name, setting->error))
        return false;
    json_object_del(args, name);
    json_object_set_new_nocheck(args, name, value);
    return true;
}

static bool setting_argument(const struct setting *setting, const char *name, const json_t *given)
{
    json_t *value = json_is_string(given)
                        ? spelling_argument(json_string_value(given), setting->error)
                        : json_copy((json_t *)given);
    resolve_key(value, "file", setting->folder);
    return setting_put_argument(setting, name, value);
}

static bool read_args(const struct setting *setting, const json_t *value)
{
    JSON_EACH_PAIR (name, given, value)
        if (!setting_argument(setting, name, given))
            return false;
    JSON_EACH_ITEM (i, given, value) {
        g_autofree char *position = g_strdup_printf("arg%zu", i);
        if (!setting_argument(setting, position, given))
            return false;
    }
    return json_is_object(value) || json_is_array(value) ||
           wrong_shape(setting, "an object with the arguments by name");
}

static bool setting_param(const struct setting *setting, const char *name, const json_t *given)
{
    json_t *params = put_object(setting->contents, "params");
    if (!*name || name[name_length(name)])
        return refuse(setting->error, "`%.200s` cannot be a macro's name", name);
    if (!json_object_get(params, name) && json_object_size(params) >= PARAM_LIMIT)
        return refuse(setting->error, "there are more than the limit of %d parameters",
                      PARAM_LIMIT);
    json_t *values = spelling_values(given, setting->error);
    if (values)
        json_put(params, name, values);
    return within(values != NULL, "parameter", name, setting->error);
}

static bool read_params(const struct setting *setting, const json_t *value)
{
    JSON_EACH_PAIR (name, given, value)
        if (!setting_param(setting, name, given))
            return false;
    return json_is_object(value) || wrong_shape(setting, "an object such as {\"N\": [8, 16]}");
}

/* tuning.c checks these settings; only their paths are settled here. */
static bool read_sweep(const struct setting *setting, const json_t *value)
{
    json_t *sweep = json_deep_copy(value);
    const char *reference = get_string(sweep, "reference");
    if (strchr(reference, '.'))
        resolve_key(sweep, "reference", setting->folder);
    JSON_EACH_PAIR (name, expected, json_at(sweep, "expect"))
        resolve_key(expected, "file", setting->folder);
    json_put(setting->contents, "sweep", sweep);
    return true;
}

static const struct reader {
    const char *key;
    bool (*read)(const struct setting *setting, const json_t *value);
} readers[] = {
    { "format", read_format },       { "source", read_name },   { "kernel", read_name },
    { "options", read_options },     { "define", read_define }, { "include", read_strings },
    { "global", read_sizes },        { "local", read_sizes },   { "offset", read_sizes },
    { "args", read_args },           { "flops", read_copy },    { "bytes", read_copy },
    { "params", read_params },       { "where", read_strings }, { "sweep", read_sweep },
    { "constants", read_constants },
};

static bool setting_read(const struct setting *setting, const json_t *value)
{
    for (size_t i = 0; i < COUNT(readers); i++)
        if (text_equal(readers[i].key, setting->key) && !json_is_null(value))
            return within(readers[i].read(setting, value), "", setting->key, setting->error);
    return true;
}

/* Whether a file's contents are a launch of a known format, with known keys. */
static bool settings_check(const json_t *contents, clroof_error *error)
{
    if (!json_is_object(contents))
        return refuse(error, "a launch is an object with \"source\" and \"global\"");
    if (json_at(contents, "kernels") && json_at(contents, "device"))
        return refuse(error, "this is a result, not a launch; try `clroof report`");
    g_autoptr(GString) known = g_string_new(NULL);
    for (size_t i = 0; i < COUNT(readers); i++)
        g_string_append_printf(known, "%s%s", i ? " " : "", readers[i].key);
    /* A later format's keys would be unknown too, which is not the cause. */
    struct setting format = { .key = "format", .error = error };
    return (!json_at(contents, "format") || setting_read(&format, json_at(contents, "format"))) &&
           check_keys(contents, known->str, error) &&
           (*get_string(contents, "source") ||
            refuse(error, "the launch needs \"source\": the kernel's file"));
}

clroof_launch *launch_from_json(const json_t *contents, const char *folder, clroof_error *error)
{
    json_auto_t *canonical = json_object();
    if (!settings_check(contents, error))
        return NULL;
    JSON_EACH_PAIR (key, value, contents)
        if (!setting_read(&(struct setting){ canonical, key, folder ? folder : ".", error }, value))
            return NULL;
    clroof_launch *launch = g_new(clroof_launch, 1);
    *launch =
        (clroof_launch){ json_incref(canonical), json_copy(json_at(canonical, "params")), !folder };
    return launch;
}

clroof_launch *launch_built_in(const char *path, clroof_error *error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    json_auto_t *contents = json_loads(embedded_text(path), 0, NULL);
    clroof_launch *launch = launch_from_json(contents, folder, error);
    if (launch)
        launch->embedded = true;
    return launch;
}

static json_t *parse_json(const char *text, const char *path, clroof_error *error)
{
    json_auto_t *root = saved_json(text, path, error);
    return json_at(root, "KernelSpecification") ? t1_to_launch(root, path, error)
                                                : json_incref(root);
}

static bool has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && g_ascii_strcasecmp(dot, extension) == 0;
}

static clroof_launch *read_launch(const char *path, clroof_error *error)
{
    bool is_sim = has_extension(path, ".sim");
    if (!is_sim && !has_extension(path, ".json") && !has_extension(path, ".jsonc")) {
        json_auto_t *bare = json_pack("{so}", "source", json_string_nocheck(path));
        return launch_from_json(bare, ".", error);
    }
    g_autofree char *text = saved_read(path, error);
    json_auto_t *contents = text ? (is_sim ? sim_parse : parse_json)(text, path, error) : NULL;
    if (!contents)
        return NULL;
    g_autofree char *folder = g_path_get_dirname(path);
    /* Oclgrind itself looks for the program in the current folder. */
    const char *source = get_string(contents, "source");
    bool here = is_sim && !path_exists_in(folder, source) && path_exists_in(".", source);
    clroof_launch *launch = launch_from_json(contents, here ? "." : folder, error);
    if (!launch)
        error_set(error, error->status, "%s: %s", path, error->message);
    return launch;
}

clroof_launch *clroof_launch_open(const char *path, clroof_error *error)
{
    clroof_launch *launch = read_launch(path, error);
    if (launch)
        launch->path = g_strdup(path);
    return launch;
}

clroof_launch *clroof_launch_stand_in(const char *path, const clroof_error *cause)
{
    clroof_launch stand_in = { json_object(), .path = g_strdup(path),
                               .defect = g_memdup2(cause, sizeof *cause) };
    return g_memdup2(&stand_in, sizeof stand_in);
}

/* NAME.KEY=VALUE. What the key displaces depends on the parameter's kind, which is not known yet,
 * so the earlier value stays under the empty key. */
static bool set_member(const struct setting *setting, const char *name, const char *key,
                       const char *text)
{
    json_t *old = json_object_get(json_at(setting->contents, "args"), name);
    size_t depth = 0;
    for (const json_t *earlier = old; earlier; earlier = json_object_get(earlier, ""))
        depth++;
    if (!*key || depth > EXPR_DEPTH_LIMIT)
        return refuse(setting->error,
                      "--arg takes NAME.KEY=VALUE up to %d times; else write NAME=KEY=VALUE,...",
                      EXPR_DEPTH_LIMIT);
    json_t *member = spelling_member(key, text, setting->error);
    json_t *object = member ? json_object() : NULL;
    if (old && !json_is_null(old))
        json_object_set(object, "", old);
    json_object_set_new_nocheck(object, key, member);
    return setting_put_argument(setting, name, object);
}

static bool set_named(clroof_launch *launch, const struct setting *setting, char *name,
                      const json_t *value)
{
    if (text_equal(setting->key, "param")) {
        json_object_del(launch->file_params, name);
        return setting_param(setting, name, value);
    }
    /* A flag overrides the file, so it pins the file's parameter of the same name. */
    if (json_object_get(launch->file_params, name) && !text_equal(name, json_string_value(value)))
        return setting_param(setting, name, value);
    char *dot = strchr(name, '.');
    if (!dot)
        return setting_argument(setting, name, value);
    *dot = '\0';
    return set_member(setting, name, dot + 1, json_string_value(value));
}

bool clroof_launch_set(clroof_launch *launch, const char *key, const char *value,
                       clroof_error *error)
{
    static const char keys[] =
        "kernel global local offset options flops bytes arg define constant include param where";
    if (!check_word(key, keys, "setting", error))
        return false;
    struct setting setting = { launch->contents, key, ".", error };
    bool named = has_word("arg param define constant", key);
    const char *equals = named ? strchr(value, '=') : NULL;
    g_autofree char *name = g_strndup(value, strcspn(value, "="));
    json_auto_t *text = json_string_nocheck(equals ? equals + 1 : named ? "1" : value);
    if (!named)
        return setting_read(&setting, text);
    if (text_equal(key, "define") && !json_object_get(launch->file_params, name))
        return options_define(put_object(launch->contents, "define"), value, error);
    if (!text_equal(key, "define") && (!equals || !*name))
        return refuse(error, "--%s takes NAME=VALUE, not `%.200s`", key, value);
    if (text_equal(key, "constant"))
        json_put(put_object(launch->contents, "constants"), name, json_incref(text));
    return text_equal(key, "constant") || set_named(launch, &setting, name, text);
}

void clroof_launch_free(clroof_launch *launch)
{
    if (!launch)
        return;
    json_decref(launch->contents);
    json_decref(launch->file_params);
    g_free(launch->path);
    g_free(launch->defect);
    launch_memory_release(launch->memory);
    g_free(launch);
}

clroof_launch *launch_copy(const clroof_launch *launch)
{
    clroof_launch *copy = g_memdup2(launch, sizeof *launch);
    copy->file_params = json_copy(launch->file_params);
    copy->path = g_strdup(launch->path);
    copy->defect = g_memdup2(launch->defect, sizeof *launch->defect);
    copy->memory = launch->memory ? g_atomic_rc_box_acquire(launch->memory) : NULL;
    copy->contents = json_object();
    JSON_EACH_PAIR (key, value, launch->contents)
        json_put(copy->contents, key, json_copy(value));
    return copy;
}

clroof_launch *launch_borrow(const clroof_launch *launch, const char *kernel)
{
    clroof_launch *copy = launch_copy(launch);
    put_string(copy->contents, "kernel", kernel);
    copy->borrowed = true;
    return copy;
}

const json_t *launch_param(const clroof_launch *launch, const char *name)
{
    return json_array_get(json_object_get(json_at(launch->contents, "params"), name), 0);
}

bool launch_set_argument(clroof_launch *launch, const char *name, const json_t *given,
                         clroof_error *error)
{
    return setting_argument(&(struct setting){ launch->contents, "arg", ".", error }, name, given);
}
