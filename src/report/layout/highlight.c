#include "report/layout/highlight.h"

#include <string.h>

#include "base/text.h"
#include "report/page/escape.h"

static const char keywords[] =
    "kernel global local constant private const restrict void if else for while do switch case "
    "break continue return struct typedef barrier #define #include #pragma #if #ifdef #ifndef "
    "#else #endif";

/* 0 if there is none at `at`. */
static size_t comment_length(const char *at, bool *in_comment)
{
    if (!*in_comment && !g_str_has_prefix(at, "/*"))
        return g_str_has_prefix(at, "//") ? strlen(at) : 0;
    const char *end = strstr(at + (*in_comment ? 0 : 2), "*/");
    *in_comment = !end;
    return end ? (size_t)(end - at) + 2 : strlen(at);
}

/* Of a word, or else of one sign. */
static size_t token_length(const char *at)
{
    size_t length = 0;
    while (g_ascii_isalnum(at[length]) || at[length] == '_' || at[length] == '#' ||
           (at[length] & 0x80))
        length++;
    return MAX(length, 1);
}

char *highlight(const char *line, bool *in_comment)
{
    GString *out = g_string_new(NULL);
    while (*line) {
        size_t comment = comment_length(line, in_comment);
        g_autofree char *token = g_strndup(line, comment ? comment : token_length(line));
        bool keyword = has_word(keywords, token + strspn(token, "_"));
        markup(out, comment ? "<i>%s</i>" : keyword ? "<b>%s</b>" : "%s", token);
        line += strlen(token);
    }
    return g_string_free(out, FALSE);
}
