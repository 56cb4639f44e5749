#include "launch/options.h"

#include <string.h>

#include "base/expr.h"

#define SPACE " \t\r\n"

/* Single quotes group words too, unless they are those of a character constant. */
static bool opens_quote(const char *at)
{
    const char *close = *at == '\'' ? strchr(at + 1, '\'') : NULL;
    return *at == '"' || (close && close - at > 2 && at[1] != '\\');
}

/* NULL if a quote is left open. */
static const char *read_word(const char *at, struct text *word)
{
    char quote = 0;
    for (; *at && (quote || !strchr(SPACE, *at)); at++) {
        if (*at == '\\' && at[1] && strchr("\"\\ ", at[1]))
            text_add_bytes(word, ++at, 1);
        else if (quote ? *at == quote : opens_quote(at))
            quote = quote ? 0 : *at;
        else
            text_add_bytes(word, at, 1);
    }
    return quote ? NULL : at;
}

json_t *options_split(const char *text, clroof_error *error)
{
    json_t *words = json_array();
    const char *at = text;
    while (at && *(at += strspn(at, SPACE))) {
        struct text word = { 0 };
        at = read_word(at, &word);
        json_array_append_new(words, json_string_nocheck(text_view(&word)));
        text_free(&word);
    }
    if (at)
        return words;
    error_set(error, CLROOF_INPUT, "a quote is left open in `%.200s`", text);
    json_decref(words);
    return NULL;
}

void options_quote(const char *word, struct text *out)
{
    bool quoted = !*word || strpbrk(word, SPACE "\"'\\");
    text_add(out, out->length ? " " : "");
    text_repeat(out, '"', quoted);
    for (; *word; word++) {
        text_repeat(out, '\\', *word == '"' || *word == '\\');
        text_add_bytes(out, word, 1);
    }
    text_repeat(out, '"', quoted);
}

bool options_define(json_t *macros, const char *definition, clroof_error *error)
{
    size_t name = name_length(definition), head = strcspn(definition, "=");
    if (!name || (head > name && (definition[name] != '(' || definition[head - 1] != ')')))
        return fail(error, CLROOF_INPUT, "cannot define `%.200s`; write NAME or NAME=VALUE",
                    definition);
    json_t *body = json_text(definition[head] ? definition + head + 1 : "1");
    return json_object_setn_new(macros, definition, head, body) == 0 ||
           fail(error, CLROOF_INPUT, "cannot define `%.200s`; it is not valid UTF-8", definition);
}

static bool sort_words(struct options *options, const json_t *words, clroof_error *error)
{
    for (size_t i = 0; i < json_array_size(words); i++) {
        const char *word = json_string_value(json_array_get(words, i));
        if (!starts_with(word, "-D") && !starts_with(word, "-I")) {
            json_array_append_new(options->others, json_text(word));
            continue;
        }
        const char *value = word[2] ? word + 2 : json_string_value(json_array_get(words, ++i));
        if (!value)
            return fail(error, CLROOF_INPUT, "the options end with %s, which needs a value", word);
        if (word[1] == 'I')
            json_array_append_new(options->folders, json_string_nocheck(value));
        else if (!options_define(options->macros, value, error))
            return false;
    }
    return true;
}

bool options_read(struct options *options, const json_t *contents, clroof_error *error)
{
    *options = (struct options){ json_object(), json_array(), json_array() };
    json_t *words = options_split(get_string(contents, "options"), error);
    bool ok = words && sort_words(options, words, error);
    json_object_update(options->macros, get(contents, "define"));
    json_array_extend(options->folders, get(contents, "include"));
    json_decref(words);
    return ok;
}

void options_free(struct options *options)
{
    json_decref(options->macros);
    json_decref(options->folders);
    json_decref(options->others);
    *options = (struct options){ 0 };
}
