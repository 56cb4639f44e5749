#include "launch/saved.h"

#include <errno.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"

#define UTF8_MARK "\xef\xbb\xbf"

/* UTF-16 shows by its mark, or by the zero byte in an ASCII character. */
static const char *encoding_of(const char *bytes, size_t size)
{
    if (size >= 2 && (starts_with(bytes, "\xff\xfe") || (bytes[0] && !bytes[1])))
        return "UTF-16LE";
    if (size >= 2 && (starts_with(bytes, "\xfe\xff") || (!bytes[0] && bytes[1])))
        return "UTF-16BE";
    json_t *valid = json_stringn(bytes, size);
    const char *encoding = valid ? "UTF-8" : "ISO-8859-1";
    json_decref(valid);
    return encoding;
}

static bool convert(const char *bytes, size_t size, struct text *out)
{
    iconv_t converter = iconv_open("UTF-8", encoding_of(bytes, size));
    if ((intptr_t)converter == -1)
        return false;
    char *from = (char *)bytes;
    for (bool more = true; more && size > 0;) {
        char chunk[1 << 16], *to = chunk;
        size_t room = sizeof chunk;
        more = iconv(converter, &from, &size, &to, &room) == (size_t)-1 && errno == E2BIG;
        text_add_bytes(out, chunk, sizeof chunk - room);
    }
    iconv_close(converter);
    return size == 0;
}

static void tidy(char *text)
{
    char *to = text;
    for (const char *from = text + (starts_with(text, UTF8_MARK) ? strlen(UTF8_MARK) : 0); *from;
         from++) {
        bool is_return = *from == '\r';
        *to++ = is_return ? '\n' : *from;
        from += is_return && from[1] == '\n';
    }
    *to = '\0';
}

char *saved_decode(const char *bytes, size_t size, const char *name, clroof_error *error)
{
    struct text out = { 0 };
    /* Where a mark meets Latin-1 comments, the mark must not be read as Latin-1. */
    size_t mark = starts_with(bytes, UTF8_MARK) ? strlen(UTF8_MARK) : 0;
    bool valid = convert(bytes + mark, size - mark, &out);
    /* Programs that dump a source often write its terminator too, and DOS ended files with ^Z. */
    while (out.length > 0 && (!out.data[out.length - 1] || out.data[out.length - 1] == 0x1a))
        out.data[--out.length] = '\0';
    if (!valid || strlen(text_view(&out)) < out.length) {
        error_set(error, CLROOF_INPUT, "%s is not a text file, or is damaged; save it as UTF-8",
                  name);
        text_free(&out);
        return NULL;
    }
    char *text = text_take(&out);
    if (text)
        tidy(text);
    else
        fail_memory(error);
    return text;
}

char *saved_read(const char *path, clroof_error *error)
{
    size_t size;
    char *bytes = file_read(path, TEXT_LIMIT, &size, error);
    char *text = bytes ? saved_decode(bytes, size, path, error) : NULL;
    free(bytes);
    return text;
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
static size_t copy_number(const char *at, struct text *out)
{
    size_t length = 1 + strspn(at + 1, "0123456789.eE+-"), sign = *at == '-';
    size_t digits = strspn(at + sign, "0123456789"), stem = sign + digits;
    char *end = NULL;
    long zeros = digits && (at[stem] | 0x20) == 'e' ? strtol(at + stem + 1, &end, 10) : -1;
    if (stem == length && digits > 18) {
        text_printf(out, "\"%.*s\"", (int)length, at);
    } else if (zeros > 0 && end == at + length && at[sign] != '0' && zeros <= 18 - (long)digits) {
        text_add_bytes(out, at, stem);
        text_repeat(out, '0', (size_t)zeros);
    } else {
        text_add_bytes(out, at, length);
    }
    return length;
}

/* Comments and trailing commas become spaces, so that Jansson's line numbers still hold.
 * Returns the deepest nesting. */
static size_t make_strict(const char *at, struct text *out)
{
    size_t depth = 0, deepest = 0, comma = 0;
    while (*at) {
        size_t length = comment_length(at);
        if (length || strchr(" \t\n", *at)) {
            for (size_t left = length ? length : 1; left > 0; left--)
                text_repeat(out, *at++ == '\n' ? '\n' : ' ', 1);
            continue;
        }
        bool closes = *at == ']' || *at == '}';
        if (closes && comma && !out->failed)
            out->data[comma] = ' ';
        depth += (*at == '[' || *at == '{') - (closes && depth > 0);
        deepest = depth > deepest ? depth : deepest;
        comma = *at == ',' ? out->length : 0;
        if (strchr("-0123456789", *at)) {
            at += copy_number(at, out);
            continue;
        }
        length = *at == '"' ? string_length(at) : starts_with(at, "/*") ? strlen(at) : 1;
        text_add_bytes(out, at, length);
        at += length;
    }
    return deepest;
}

static const char *advice(const char *problem)
{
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
    struct text strict = { 0 };
    json_error_t problem;
    json_t *value = NULL;
    if (make_strict(text, &strict) > NESTING_LIMIT)
        error_set(error, CLROOF_INPUT, "%s is nested more than the limit of %d deep", name,
                  NESTING_LIMIT);
    else if (strict.failed)
        fail_memory(error);
    else if (!(value = json_loads(text_view(&strict), JSON_REJECT_DUPLICATES, &problem)))
        error_set(error, CLROOF_INPUT, "%s:%d:%d: not valid JSON: %s%s", name, problem.line,
                  problem.column, problem.text, advice(problem.text));
    text_free(&strict);
    return value;
}
