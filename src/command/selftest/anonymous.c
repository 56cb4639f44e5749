#include "command/selftest/anonymous.h"

#include "base/json.h"
#include "base/text.h"

struct filters {
    GRegex *paths, *names;
};

/* Folders may have spaces in their names, so words up to a later slash belong to the path. */
static const char path_pattern[] =
    "(?:(?<=-I)|(?<![\\w.*/]))/[\\w.](?:[^\\s'\"`:,;()]|(?: [\\w.-]+){1,3}/)*";

/* A name may be one of our own keywords, such as `nvidia`, so those are left alone. They are the
 * strings without spaces, outside of what the driver says of the device. */
static void clean_string(json_t *string, bool foreign, const struct filters *filters)
{
    const char *text = json_string_value(string);
    g_autofree char *pathless =
        g_regex_replace_literal(filters->paths, text, -1, 0, "PATH", 0, NULL);
    g_autofree char *nameless =
        g_regex_replace_literal(filters->names, pathless, -1, 0, "NAME", 0, NULL);
    json_string_set(string, foreign || strchr(text, ' ') ? nameless : pathless);
}

static void clean(json_t *value, bool foreign, const struct filters *filters)
{
    if (json_is_string(value))
        clean_string(value, foreign, filters);
    JSON_EACH_ITEM (index, item, value)
        clean(item, foreign, filters);
    /* The sources are the built-in ones. */
    JSON_EACH_PAIR (key, member, value)
        if (!has_word("sources patch type", key))
            clean(member, foreign || text_equal(key, "device"), filters);
}

static GRegex *any_word_of(const char *const *names)
{
    g_autoptr(GString) pattern = g_string_new("(?<![[:alnum:]])(?:(?!)");
    for (; *names; names++) {
        g_autofree char *valid = g_utf8_make_valid(*names, -1);
        g_autofree char *escaped = g_regex_escape_string(valid, -1);
        if (*escaped)
            g_string_append_printf(pattern, "|%s", escaped);
    }
    return g_regex_new(g_string_append(pattern, ")(?![[:alnum:]])")->str, 0, 0, NULL);
}

clroof_result *result_anonymous(const clroof_result *result, const char *const *names)
{
    g_autoptr(GRegex) paths = g_regex_new(path_pattern, 0, 0, NULL), words = any_word_of(names);
    json_auto_t *root = RECORD_WRITE(clroof_result, result);
    clean(root, false, &(struct filters){ paths, words });
    return result_from_json(root);
}
