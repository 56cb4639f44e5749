#include "launch/refusal.h"

#include "base/text.h"

bool check_word(const char *word, const char *known, const char *what, clroof_error *error)
{
    g_auto(GStrv) words = g_strsplit(known, " ", -1);
    if (g_strv_contains((const char **)words, word))
        return true;
    const char *near = nearest_word(word, (const char **)words, g_strv_length(words));
    if (near)
        return refuse(error, "unknown %s `%.200s`; did you mean `%s`?", what, word, near);
    g_autofree char *list = g_strjoinv(", ", words);
    return refuse(error, "unknown %s `%.200s`; use one of: %s", what, word, list);
}

bool check_keys(const json_t *object, const char *known, clroof_error *error)
{
    JSON_EACH_PAIR (key, value, object)
        if (!text_equal(key, "comment") && !check_word(key, known, "key", error))
            return false;
    return true;
}

bool within(bool ok, const char *kind, const char *name, clroof_error *error)
{
    if (!ok)
        error_set(error, error->status, "%s%s`%.200s`: %s", kind, *kind ? " " : "", name,
                  error->message);
    return ok;
}
