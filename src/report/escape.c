#include "report/escape.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The length of the character at `at` if XML forbids it, a terminal would obey it or it would
 * reorder the text around it; else 0. */
static size_t unprintable(const char *at)
{
    const unsigned char *c = (const unsigned char *)at;
    if ((c[0] < ' ' && c[0] != '\n' && c[0] != '\t') || c[0] == 0x7f)
        return 1;
    if (c[0] == 0xc2 && c[1] >= 0x80 && c[1] <= 0x9f)
        return 2;
    bool reorders = c[0] == 0xe2 && ((c[1] == 0x80 && c[2] >= 0xaa && c[2] <= 0xae) ||
                                     (c[1] == 0x81 && c[2] >= 0xa6 && c[2] <= 0xa9));
    return reorders || (c[0] == 0xef && c[1] == 0xbf && c[2] >= 0xbe) ? 3 : 0;
}

/* Copies one byte, or stands in for one unprintable character, and returns what follows. */
static const char *copy_printable(struct text *out, const char *at)
{
    size_t length = unprintable(at);
    if (!length)
        text_add_bytes(out, at, 1);
    else if (*at != '\r')
        text_add(out, "\xef\xbf\xbd");
    return at + (length ? length : 1);
}

void escape_markup(struct text *out, const char *string)
{
    static const char special[] = "&<>\"'";
    static const char *const entities[] = { "&amp;", "&lt;", "&gt;", "&quot;", "&#39;" };
    while (*string) {
        const char *found = strchr(special, *string);
        if (found)
            text_add(out, entities[found - special]);
        string = found ? string + 1 : copy_printable(out, string);
    }
}

static void add_coordinate(struct text *out, double value)
{
    long tenths = isnan(value) ? 0 : lround(fmin(fmax(value, -1e7), 1e7) * 10);
    text_printf(out, "%s%ld", tenths < 0 ? "-" : "", labs(tenths) / 10);
    if (tenths % 10)
        text_printf(out, ".%ld", labs(tenths) % 10);
}

void markup(struct text *out, const char *format, ...)
{
    va_list list;
    va_start(list, format);
    for (const char *at; (at = strchr(format, '%')); format = at + (at[1] == 'z' ? 3 : 2)) {
        text_add_bytes(out, format, (size_t)(at - format));
        switch (at[1]) {
        case 's':
            escape_markup(out, va_arg(list, const char *));
            break;
        case 'd':
            text_printf(out, "%d", va_arg(list, int));
            break;
        case 'z':
            text_printf(out, "%zu", va_arg(list, size_t));
            break;
        case 'f':
            add_coordinate(out, va_arg(list, double));
            break;
        default:
            text_add(out, "%");
        }
    }
    text_add(out, format);
    va_end(list);
}

/* Code hosts turn these into mentions, issue references and links after they have undone
 * backslash escapes; only a break in the text stops them. */
static bool starts_reference(const char *start, const char *at)
{
    if (*at == '@' || *at == '#')
        return isalnum((unsigned char)at[1]);
    return starts_with(at, "://") || (at - start >= 3 && strncasecmp(at - 3, "www.", 4) == 0);
}

static bool is_markdown_syntax(const char *start, const char *at)
{
    if (*at == '_')
        return at == start || !isalnum((unsigned char)at[-1]) || !isalnum((unsigned char)at[1]);
    bool opens_list =
        (*at == '-' || *at == '+' || *at == '=') && at == start && !isdigit((unsigned char)at[1]);
    return opens_list || strchr("\\`*[]<>|&~$#", *at);
}

static void add_markdown(struct text *out, const char *string, bool in_html)
{
    string += strspn(string, " \t\n");
    for (const char *at = string; *at;) {
        if (*at == '\n' || *at == '\t') {
            text_add(out, " ");
            at++;
            continue;
        }
        bool reference = starts_reference(string, at);
        if (is_markdown_syntax(string, at)) {
            text_printf(out, in_html ? "&#%d;" : "\\%c", *at);
            at++;
        } else {
            at = copy_printable(out, at);
        }
        text_add(out, reference ? "&#8203;" : "");
    }
}

void escape_markdown(struct text *out, const char *string)
{
    add_markdown(out, string, false);
}

void escape_markdown_html(struct text *out, const char *string)
{
    add_markdown(out, string, true);
}

void escape_markdown_block(struct text *out, const char *string)
{
    size_t fence = 3;
    for (const char *at = string; (at = strchr(at, '`')); at += strspn(at, "`"))
        if (strspn(at, "`") >= fence)
            fence = strspn(at, "`") + 1;
    text_repeat(out, '`', fence);
    text_add(out, "\n");
    while (*string)
        string = copy_printable(out, string);
    text_add(out, "\n");
    text_repeat(out, '`', fence);
    text_add(out, "\n");
}

static bool starts_formula(const char *string)
{
    string += strspn(string, " \t\r\n\"");
    return *string && strchr("=+-@", *string);
}

void escape_csv(struct text *out, const char *string)
{
    bool quoted = strpbrk(string, ",;\"\t\r\n") != NULL;
    text_add(out, quoted ? "\"" : "");
    /* Where the semicolon separates fields, a spreadsheet ignores our quotes and starts a cell
     * after each one. */
    for (bool starts_cell = true; *string;) {
        text_add(out, starts_cell && starts_formula(string) ? "'" : "");
        text_add(out, *string == '"' ? "\"" : "");
        starts_cell = strchr(";\t\n", *string) != NULL;
        string = copy_printable(out, string);
    }
    text_add(out, quoted ? "\"" : "");
}
