#include "launch/mention.h"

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

const char *next_name(const char **text, size_t *length)
{
    const char *at = *text;
    while (*at) {
        *length = name_length(at);
        if (g_str_has_prefix(at, "//")) {
            at += strcspn(at, "\n");
        } else if (g_str_has_prefix(at, "/*")) {
            const char *end = strstr(at + 2, "*/");
            at = end ? end + 2 : at + strlen(at);
        } else if (g_ascii_isdigit(*at)) {
            at += 1 + name_length(at + 1);
        } else if (*length) {
            *text = at + *length;
            return at;
        } else {
            at++;
        }
    }
    return NULL;
}

bool text_mentions(const char *text, const char *name)
{
    size_t length;
    for (const char *found; (found = next_name(&text, &length));)
        if (strncmp(found, name, length) == 0 && !name[length])
            return true;
    return false;
}

bool json_mentions(const json_t *value, const char *name)
{
    JSON_EACH_PAIR (key, member, value)
        if (!text_equal(key, "file") && json_mentions(member, name))
            return true;
    for (size_t i = 0; i < json_array_size(value); i++)
        if (json_mentions(json_array_get(value, i), name))
            return true;
    return text_mentions(get_string(value, ""), name);
}

/* Where a scan stands among the declarations at the top of a file. */
struct scan {
    const char *name;
    long braces, brackets;
    bool in_initializer, after_type, after_name, declared, tested;
};

static void scan_token(struct scan *scan, char first, bool is_word, bool is_name)
{
    scan->declared |= scan->after_name && (first == ',' || first == ')');
    scan->after_name = is_name && scan->after_type && scan->braces == 0 && scan->brackets == 1 &&
                       !scan->in_initializer;
    scan->after_type = is_word || (scan->after_type && first == '*');
    scan->braces += (first == '{') - (first == '}');
    /* A square bracket counts twice, so that nothing inside it looks like a parameter list. */
    scan->brackets += (first == '(') - (first == ')') + 2 * ((first == '[') - (first == ']'));
    scan->in_initializer = first == '=' || (scan->in_initializer && first != ';' && first != '}');
}

static void scan_line(struct scan *scan, const struct lines *lines)
{
    bool tests = has_word("if ifdef ifndef elif", lines->directive);
    for (const char *at = lines->rest; *at; at += strspn(at, " \t\f\v")) {
        size_t length = name_length(at);
        bool is_name = length == strlen(scan->name) && g_str_has_prefix(at, scan->name);
        scan->tested |= tests && is_name;
        if (!*lines->directive)
            scan_token(scan, *at, length > 0, is_name);
        at += length ? length : 1;
    }
}

bool source_has_parameter(const char *source, const char *name)
{
    struct scan scan = { .name = name };
    g_autoptr(GString) code = g_string_new(NULL);
    struct lines lines = { .end = strstr(source, name) ? source : "", .code = code };
    while (!scan.tested && lines_next(&lines))
        scan_line(&scan, &lines);
    return scan.declared && !scan.tested;
}
