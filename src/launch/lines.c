#include "launch/lines.h"

#include <string.h>

#include "base/text.h"

#define SPACE " \t\f\v"

/* Moves past backslash-newlines. Compilers allow spaces between the two. */
static const char *spliced(const char *at)
{
    while (*at == '\\' && at[1 + strspn(at + 1, SPACE)] == '\n')
        at += 2 + strspn(at + 1, SPACE);
    return at;
}

/* `at` is on the comment's second character. */
static const char *past_comment(const char *at)
{
    bool block = *at == '*';
    for (at = spliced(at + 1); *at && (block || *at != '\n'); at = spliced(at + 1))
        if (block && *at == '*' && *spliced(at + 1) == '/')
            return spliced(at + 1) + 1;
    return at;
}

static const char *copy_line(const char *at, GString *code)
{
    char quote = 0;
    bool escaped = false;
    while (*(at = spliced(at)) && *at != '\n') {
        const char *next = spliced(at + 1);
        if (!quote && *at == '/' && (*next == '/' || *next == '*')) {
            g_string_append_c(code, ' ');
            at = past_comment(next);
            continue;
        }
        if (!escaped && (quote ? *at == quote : *at == '"' || *at == '\''))
            quote = quote ? 0 : *at;
        escaped = quote && !escaped && *at == '\\';
        size_t length = strchr("/\"'\\", *at) ? 1 : strcspn(at, "/\"'\\\n");
        g_string_append_len(code, at, (gssize)length);
        at += length;
    }
    return at + (*at == '\n');
}

bool lines_next(struct lines *lines)
{
    if (!*lines->end)
        return false;
    lines->start = lines->end;
    lines->end = copy_line(lines->start, g_string_truncate(lines->code, 0));
    for (const char *at = lines->start; at < lines->end; at++)
        lines->next_number += *at == '\n';
    const char *code = lines->code->str + strspn(lines->code->str, SPACE);
    size_t length = 0;
    if (*code == '#') {
        const char *name = code + 1 + strspn(code + 1, SPACE);
        length = name_length(name) < sizeof lines->directive ? name_length(name) : 0;
        memcpy(lines->directive, name, length);
        code = name + length + strspn(name + length, SPACE);
    }
    lines->directive[length] = '\0';
    lines->rest = code;
    return true;
}
