#include "launch/options.h"

#include <string.h>

#include "base/text.h"
#include "launch/refusal.h"

#define SPACE " \t\r\n"

/* Single quotes group words too, unless they are those of a character constant. */
static bool opens_quote(const char *at)
{
    const char *close = *at == '\'' ? strchr(at + 1, '\'') : NULL;
    return *at == '"' || (close && close - at > 2 && at[1] != '\\');
}

/* NULL if a quote is left open. */
static const char *read_word(const char *at, GString *word)
{
    char quote = 0;
    for (; *at && (quote || !strchr(SPACE, *at)); at++) {
        if (*at == '\\' && at[1] && strchr("\"\\ ", at[1]))
            g_string_append_c(word, *++at);
        else if (quote ? *at == quote : opens_quote(at))
            quote = quote ? 0 : *at;
        else
            g_string_append_c(word, *at);
    }
    return quote ? NULL : at;
}

char **options_split(const char *text, clroof_error *error)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (const char *at = text; *(at += strspn(at, SPACE));) {
        g_autoptr(GString) word = g_string_new(NULL);
        if (!(at = read_word(at, word))) {
            error_set(error, CLROOF_INPUT, "a quote is left open in `%.200s`", text);
            return NULL;
        }
        g_strv_builder_add(words, word->str);
    }
    return g_strv_builder_end(words);
}

void options_quote(const char *word, GString *out)
{
    const char *quote = !*word || strpbrk(word, SPACE "\"'\\") ? "\"" : "";
    g_autoptr(GString) escaped = g_string_new(word);
    g_string_replace(escaped, "\\", "\\\\", 0);
    g_string_replace(escaped, "\"", "\\\"", 0);
    g_string_append_printf(out, "%s%s%s%s", out->len ? " " : "", quote, escaped->str, quote);
}

bool options_define(json_t *macros, const char *definition, clroof_error *error)
{
    size_t name = name_length(definition), head = strcspn(definition, "=");
    if (!name || (head > name && (definition[name] != '(' || definition[head - 1] != ')')))
        return refuse(error, "cannot define `%.200s`; write NAME or NAME=VALUE", definition);
    json_t *body = json_text(definition[head] ? definition + head + 1 : "1");
    return json_object_setn_new(macros, definition, head, body) == 0 ||
           refuse(error, "cannot define `%.200s`; it is not valid UTF-8", definition);
}

bool options_read(struct options *options, const json_t *contents, struct arena *arena,
                  clroof_error *error)
{
    *options = (struct options){ json_object() };
    g_auto(GStrv) words = options_split(get_string(contents, "options"), error);
    for (char **at = words; at && *at; at++) {
        const char *word = *at;
        if (!g_str_has_prefix(word, "-D") && !g_str_has_prefix(word, "-I")) {
            LIST_ADD(arena, &options->others, arena_string(arena, word));
            continue;
        }
        const char *value = word[2] ? word + 2 : *++at;
        if (!value)
            return refuse(error, "the options end with %s, which needs a value", word);
        if (word[1] == 'I')
            LIST_ADD(arena, &options->folders, arena_string(arena, value));
        else if (!options_define(options->macros, value, error))
            return false;
    }
    json_object_update(options->macros, json_at(contents, "define"));
    JSON_EACH_ITEM (i, folder, json_at(contents, "include"))
        LIST_ADD(arena, &options->folders, arena_string(arena, json_string_value(folder)));
    return words != NULL;
}
