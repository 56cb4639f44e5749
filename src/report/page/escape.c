#include "report/page/escape.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

static const char replacement[] = "\uFFFD";

char *printable(const char *string, const char *stand_in)
{
    g_autofree char *valid = g_utf8_make_valid(string ? string : "", -1);
    GString *out = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        if (!is_unprintable(g_utf8_get_char(at)))
            g_string_append_unichar(out, g_utf8_get_char(at));
        else if (*at != '\r')
            g_string_append(out, stand_in);
    }
    return g_string_free(out, FALSE);
}

void escape_markup(GString *out, const char *string)
{
    g_autofree char *plain = printable(string, replacement);
    g_autofree char *escaped = g_markup_escape_text(plain, -1);
    /* As a number, since HTML 4 has no name for it. */
    g_autoptr(GString) text = g_string_new(escaped);
    g_string_replace(text, "&apos;", "&#39;", 0);
    g_string_append(out, text->str);
}

void escape_json(GString *out, const char *string)
{
    for (const char *at = string; *at; at = g_utf8_next_char(at)) {
        if (is_unprintable(g_utf8_get_char(at)))
            g_string_append_printf(out, "\\u%04x", g_utf8_get_char(at));
        else
            g_string_append_len(out, at, g_utf8_next_char(at) - at);
    }
}

static void add_coordinate(GString *out, double value)
{
    long tenths = isnan(value) ? 0 : lround(fmin(fmax(value, -1e7), 1e7) * 10);
    g_string_append_printf(out, "%s%ld", tenths < 0 ? "-" : "", labs(tenths) / 10);
    if (tenths % 10)
        g_string_append_printf(out, ".%ld", labs(tenths) % 10);
}

void markup(GString *out, const char *format, ...)
{
    va_list list;
    va_start(list, format);
    for (const char *at; (at = strchr(format, '%')); format = at + (at[1] == 'z' ? 3 : 2)) {
        g_string_append_len(out, format, at - format);
        if (at[1] == 's')
            escape_markup(out, va_arg(list, const char *));
        else if (at[1] == 'd')
            g_string_append_printf(out, "%d", va_arg(list, int));
        else if (at[1] == 'z')
            g_string_append_printf(out, "%zu", va_arg(list, size_t));
        else if (at[1] == 'f')
            add_coordinate(out, va_arg(list, double));
        else
            g_string_append_c(out, '%');
    }
    g_string_append(out, format);
    va_end(list);
}

/* Code hosts turn these into mentions, issue references and links after they have undone
 * backslash escapes; only a break in the text stops them. */
static bool starts_reference(const char *start, const char *at)
{
    if (*at == '@' || *at == '#')
        return g_ascii_isalnum(at[1]);
    return g_str_has_prefix(at, "://") ||
           (at - start >= 3 && g_ascii_strncasecmp(at - 3, "www.", 4) == 0);
}

static bool is_markdown_syntax(const char *start, const char *at)
{
    if (*at == '_')
        return at == start || !g_ascii_isalnum(at[-1]) || !g_ascii_isalnum(at[1]);
    bool opens_list = at == start && strchr("-+=", *at) && !g_ascii_isdigit(at[1]);
    return opens_list || strchr("\\`*[]<>|&~$#", *at);
}

static void add_markdown(GString *out, const char *string, bool in_html)
{
    g_autofree char *plain = g_strdelimit(printable(string, replacement), "\n\t", ' ');
    /* An indent would start a block of code. */
    if (!out->len || out->str[out->len - 1] == '\n')
        g_strchug(plain);
    for (const char *at = plain; *at; at++) {
        if (is_markdown_syntax(plain, at))
            g_string_append_printf(out, in_html ? "&#%d;" : "\\%c", *at);
        else
            g_string_append_c(out, *at);
        g_string_append(out, starts_reference(plain, at) ? "&#8203;" : "");
    }
}

void escape_markdown(GString *out, const char *string)
{
    add_markdown(out, string, false);
}

void escape_markdown_html(GString *out, const char *string)
{
    add_markdown(out, string, true);
}

void escape_markdown_block(GString *out, const char *string)
{
    g_autofree char *plain = printable(string, replacement);
    size_t length = 3;
    for (const char *at = plain; (at = strchr(at, '`')); at += strspn(at, "`"))
        length = MAX(length, strspn(at, "`") + 1);
    g_autofree char *fence = g_strnfill(length, '`');
    g_string_append_printf(out, "%s\n%s\n%s\n", fence, plain, fence);
}

void escape_prose(GString *out, const char *string, escaper *escape)
{
    for (const char *open, *close; (open = strchr(string, '`')) && (close = strchr(open + 1, '`'));
         string = close + 1) {
        g_autofree char *before = g_strndup(string, open - string);
        g_autofree char *code = g_strndup(open + 1, close - open - 1);
        escape(out, before);
        g_string_append(out, "<code>");
        escape(out, code);
        g_string_append(out, "</code>");
    }
    escape(out, string);
}

static bool starts_formula(const char *string)
{
    string += strspn(string, " \t\n\"");
    return *string && strchr("=+-@", *string);
}

void escape_csv(GString *out, const char *string)
{
    g_autofree char *plain = printable(string, replacement);
    const char *quote = strpbrk(string, ",;\"\t\r\n") ? "\"" : "";
    g_string_append(out, quote);
    for (const char *at = plain; *at; at++) {
        /* Where the semicolon separates fields, a spreadsheet ignores our quotes and starts a cell
         * after each one. */
        if ((at == plain || strchr(";\t\n", at[-1])) && starts_formula(at))
            g_string_append_c(out, '\'');
        g_string_append(out, *at == '"' ? "\"" : "");
        g_string_append_c(out, *at);
    }
    g_string_append(out, quote);
}
