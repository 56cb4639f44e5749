#include "launch/saved.h"

#include <errno.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"

static const struct {
    const char *mark;
    size_t size;
    const char *encoding;
} marks[] = {
    { "\xff\xfe\0\0", 4, "UTF-32LE" },
    { "\0\0\xfe\xff", 4, "UTF-32BE" },
    { "\xff\xfe", 2, "UTF-16LE" },
    { "\xfe\xff", 2, "UTF-16BE" },
};

static const char *encoding_of(const char *bytes, size_t size)
{
    for (size_t i = 0; i < COUNT(marks); i++)
        if (size >= marks[i].size && memcmp(bytes, marks[i].mark, marks[i].size) == 0)
            return marks[i].encoding;
    /* Without a mark, UTF-16 shows by the zero byte in each ASCII character. */
    if (size >= 4 && size % 2 == 0 && !bytes[0] != !bytes[1] && !bytes[2] != !bytes[3])
        return bytes[0] ? "UTF-16LE" : "UTF-16BE";
    return "UTF-8";
}

/* Stops at the first sequence that is not valid, and returns how many bytes are left. */
static size_t convert(iconv_t converter, const char *bytes, size_t size, struct text *out)
{
    char *from = (char *)bytes;
    for (bool more = true; more && size > 0;) {
        char chunk[4096], *to = chunk;
        size_t room = sizeof chunk;
        more = iconv(converter, &from, &size, &to, &room) == (size_t)-1 && errno == E2BIG;
        text_add_bytes(out, chunk, sizeof chunk - room);
    }
    return size;
}

static bool convert_wide(const char *encoding, const char *bytes, size_t size, struct text *out)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return false;
    size_t left = convert(converter, bytes, size, out);
    iconv_close(converter);
    return left == 0;
}

/* Files that passed through several editors mix UTF-8 with Latin-1, so each word decides alone. */
static void convert_narrow(const char *bytes, size_t size, struct text *out)
{
    for (size_t start = 0, end = 0; start < size; start = end) {
        bool ascii = !(bytes[start] & 0x80);
        while (end < size && !(bytes[end] & 0x80) == ascii)
            end++;
        json_t *valid = ascii ? NULL : json_stringn(bytes + start, end - start);
        if (ascii || valid)
            text_add_bytes(out, bytes + start, end - start);
        for (size_t i = start; !ascii && !valid && i < end; i++) {
            unsigned char code = (unsigned char)bytes[i];
            text_add_bytes(out, (unsigned char[]){ 0xc0 | code >> 6, 0x80 | (code & 63) }, 2);
        }
        json_decref(valid);
    }
}

static void tidy(char *text)
{
    static const char mark[] = "\xef\xbb\xbf";
    char *to = text;
    for (const char *from = text + (starts_with(text, mark) ? strlen(mark) : 0); *from; from++) {
        bool is_return = *from == '\r';
        *to++ = is_return ? '\n' : *from;
        from += is_return && from[1] == '\n';
    }
    *to = '\0';
}

char *saved_decode(const char *bytes, size_t size, const char *name, clroof_error *error)
{
    struct text out = { 0 };
    const char *encoding = encoding_of(bytes, size);
    bool valid = true;
    if (same(encoding, "UTF-8"))
        convert_narrow(bytes, size, &out);
    else
        valid = convert_wide(encoding, bytes, size, &out);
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
