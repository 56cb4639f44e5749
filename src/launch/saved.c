#include "launch/saved.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"

#define UTF8_MARK "\xef\xbb\xbf"

/* UTF-16 shows by its mark, or by the zero byte in an ASCII character. */
static const char *encoding_of(const char *bytes, size_t size)
{
    if (size >= 2 && (g_str_has_prefix(bytes, "\xff\xfe") || (bytes[0] && !bytes[1])))
        return "UTF-16LE";
    if (size >= 2 && (g_str_has_prefix(bytes, "\xfe\xff") || (!bytes[0] && bytes[1])))
        return "UTF-16BE";
    return g_utf8_validate(bytes, -1, NULL) ? "UTF-8" : "ISO-8859-1";
}

static void tidy(char *text)
{
    char *to = text;
    for (const char *from = text + (g_str_has_prefix(text, UTF8_MARK) ? strlen(UTF8_MARK) : 0);
         *from; from++) {
        bool is_return = *from == '\r';
        *to++ = is_return ? '\n' : *from;
        from += is_return && from[1] == '\n';
    }
    *to = '\0';
}

char *saved_text(const char *bytes, size_t size, const char *path, clroof_error *error)
{
    size_t length = 0;
    if (size > TEXT_LIMIT) {
        error_set(error, CLROOF_INPUT, "%s is larger than the limit of %d MiB", path,
                  TEXT_LIMIT >> 20);
        return NULL;
    }
    /* Where a mark meets Latin-1 comments, the mark must not be read as Latin-1. */
    size_t mark = g_str_has_prefix(bytes, UTF8_MARK) ? strlen(UTF8_MARK) : 0;
    const char *encoding = encoding_of(bytes + mark, size - mark);
    g_autofree char *text =
        g_convert(bytes + mark, (gssize)(size - mark), "UTF-8", encoding, NULL, &length, NULL);
    /* Programs that dump a source often write its terminator too, and DOS ended files with ^Z. */
    while (text && length > 0 && (!text[length - 1] || text[length - 1] == 0x1a))
        text[--length] = '\0';
    if (!text || strlen(text) < length) {
        error_set(error, CLROOF_INPUT, "%s is not a text file, or is damaged; save it as UTF-8",
                  path);
        return NULL;
    }
    tidy(text);
    return g_steal_pointer(&text);
}

char *saved_read(const char *path, clroof_error *error)
{
    size_t size;
    g_autofree char *bytes = file_read(path, TEXT_LIMIT, &size, error);
    return bytes ? saved_text(bytes, size, path, error) : NULL;
}

static size_t string_length(const char *at)
{
    size_t length = 1;
    while (at[length] && at[length] != '"' && at[length] != '\n')
        length += at[length] == '\\' && at[length + 1] ? 2 : 1;
    return length + (at[length] == '"');
}

static size_t comment_length(const char *at)
{
    if (at[0] == '#' || (at[0] == '/' && at[1] == '/'))
        return strcspn(at, "\n");
    if (at[0] != '/' || at[1] != '*')
        return 0;
    const char *end = strstr(at + 2, "*/");
    return end ? (size_t)(end + 2 - at) : 0;
}

/* Returns the length of the number. */
static size_t copy_number(const char *at, GString *out)
{
    size_t length = 1 + strspn(at + 1, DIGITS ".eE+-"), sign = *at == '-';
    size_t digits = strspn(at + sign, DIGITS), stem = sign + digits;
    char *end = NULL;
    long zeros = digits && (at[stem] | 0x20) == 'e' ? strtol(at + stem + 1, &end, 10) : -1;
    if (stem == length && digits > 18)
        g_string_append_printf(out, "\"%.*s\"", (int)length, at);
    else if (zeros > 0 && end == at + length && at[sign] != '0' && zeros <= 18 - (long)digits)
        g_string_append_printf(out, "%.*s%0*d", (int)stem, at, (int)zeros, 0);
    else
        g_string_append_len(out, at, (gssize)length);
    return length;
}

/* Comments and trailing commas become spaces, so that Jansson's line numbers still hold.
 * Returns the deepest nesting. */
static size_t make_strict(const char *at, GString *out)
{
    size_t depth = 0, deepest = 0, comma = 0;
    while (*at) {
        size_t length = comment_length(at);
        if (length || strchr(" \t\n", *at)) {
            for (size_t left = length ? length : 1; left > 0; left--)
                g_string_append_c(out, *at++ == '\n' ? '\n' : ' ');
            continue;
        }
        bool closes = *at == ']' || *at == '}';
        if (closes && comma)
            out->str[comma] = ' ';
        depth += (*at == '[' || *at == '{') - (closes && depth > 0);
        deepest = depth > deepest ? depth : deepest;
        comma = *at == ',' ? out->len : 0;
        if (strchr("-" DIGITS, *at)) {
            at += copy_number(at, out);
            continue;
        }
        length = *at == '"' ? string_length(at) : g_str_has_prefix(at, "/*") ? strlen(at) : 1;
        g_string_append_len(out, at, (gssize)length);
        at += length;
    }
    return deepest;
}

static const char *advice(const char *problem)
{
    if (strstr(problem, "'{' expected"))
        return strstr(problem, "end of file") ? "; the file is empty"
                                              : "; remove what stands before the first {";
    if (strstr(problem, "escape"))
        return "; write / or \\\\ in a path";
    if (strstr(problem, "near ''") || strstr(problem, "near '\xe2\x80"))
        return "; strings take plain double quotes";
    if (strstr(problem, "expected") || strstr(problem, "invalid token"))
        return "; check for a missing comma, and put names and expressions in double quotes";
    return "";
}

json_t *saved_json(const char *text, const char *name, clroof_error *error)
{
    g_autoptr(GString) strict = g_string_new(NULL);
    json_error_t problem;
    json_t *value = NULL;
    if (make_strict(text, strict) > NESTING_LIMIT)
        error_set(error, CLROOF_INPUT, "%s is nested more than the limit of %d deep", name,
                  NESTING_LIMIT);
    else if (!(value = json_loads(strict->str, JSON_REJECT_DUPLICATES, &problem)))
        error_set(error, CLROOF_INPUT, "%s:%d:%d: not valid JSON: %s%s", name, problem.line,
                  problem.column, problem.text, advice(problem.text));
    return value;
}
