/* Every input becomes the contents of a launch file, which flags then change. */
#include "launch/launch.h"

#include <string.h>

#include "base/path.h"
#include "base/text.h"
#include "launch/options.h"
#include "launch/refusal.h"
#include "launch/saved.h"
#include "launch/setting.h"
#include "launch/sim.h"
#include "launch/spelling.h"
#include "launch/t1.h"

struct clroof_launch {
    json_t *contents;
    json_t *file_params; /* the names of the parameters that no flag has given */
    bool embedded;
};

/* Shares the larger parts of `contents`. */
static clroof_launch *read_contents(json_t *contents, const char *folder, clroof_error *error)
{
    json_auto_t *canonical = json_object();
    struct setting setting = { canonical, NULL, folder ? folder : ".", error };
    json_t *value;
    if (!settings_check(contents, error))
        return NULL;
    json_object_foreach (contents, setting.key, value)
        if (!setting_read(&setting, value))
            return NULL;
    clroof_launch *launch = g_new(clroof_launch, 1);
    *launch =
        (clroof_launch){ json_incref(canonical), json_copy(json_at(canonical, "params")), !folder };
    return launch;
}

clroof_launch *launch_from_json(const json_t *contents, const char *folder, clroof_error *error)
{
    json_auto_t *copy = json_deep_copy(contents);
    return read_contents(copy, folder, error);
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

clroof_launch *clroof_launch_open(const char *path, clroof_error *error)
{
    bool is_sim = has_extension(path, ".sim");
    if (!is_sim && !has_extension(path, ".json") && !has_extension(path, ".jsonc")) {
        json_auto_t *bare = json_pack("{so}", "source", json_string_nocheck(path));
        return read_contents(bare, ".", error);
    }
    g_autofree char *text = saved_read(path, error);
    json_auto_t *contents = text ? (is_sim ? sim_parse : parse_json)(text, path, error) : NULL;
    if (!contents)
        return NULL;
    g_autofree char *folder = g_path_get_dirname(path);
    /* Oclgrind itself looks for the program in the current folder. */
    const char *source = get_string(contents, "source");
    bool here = is_sim && !path_exists_in(folder, source) && path_exists_in(".", source);
    clroof_launch *launch = read_contents(contents, here ? "." : folder, error);
    if (!launch)
        error_set(error, error->status, "%s: %s", path, error->message);
    return launch;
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
        return fail(setting->error, CLROOF_INPUT,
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
        "kernel global local offset options flops bytes arg define include param where";
    if (!check_word(key, keys, "setting", error))
        return false;
    struct setting setting = { launch->contents, key, ".", error };
    bool named = has_word("arg param define", key);
    const char *equals = named ? strchr(value, '=') : NULL;
    g_autofree char *name = g_strndup(value, strcspn(value, "="));
    json_auto_t *text = json_string_nocheck(equals ? equals + 1 : named ? "1" : value);
    if (!named)
        return setting_read(&setting, text);
    if (text_equal(key, "define") && !json_object_get(launch->file_params, name))
        return options_define(put_object(launch->contents, "define"), value, error);
    if (!text_equal(key, "define") && (!equals || !*name))
        return fail(error, CLROOF_INPUT, "--%s takes NAME=VALUE, not `%.200s`", key, value);
    return set_named(launch, &setting, name, text);
}

void clroof_launch_free(clroof_launch *launch)
{
    if (!launch)
        return;
    json_decref(launch->contents);
    json_decref(launch->file_params);
    g_free(launch);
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
    json_object_foreach (json_at(launch->contents, "params"), name, values)
        json_put(chosen, name, json_copy(json_array_get(values, 0)));
    json_object_foreach ((json_t *)params, name, values)
        json_put(chosen, name, json_copy(values));
    return chosen;
}
