#include "rewrite/declaration.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

/* Parts of patterns. A subscript may hold others, and a block other blocks. */
#define DEFINITIONS                                                                                \
    "(?(DEFINE)(?<subscript>\\s*\\[(?:[^][]++|(?&subscript))*\\])"                                 \
    "(?<block>(?:[^{}]++|\\{(?&block)\\})*))"
#define SUBSCRIPT "(?&subscript)"
#define ROW_POINTER "\\(\\s*\\*[\\w\\s]*\\)"
/* A statement, or the rest of a list of parameters, for as long as it is about local memory. */
#define LOCAL_DECLARATIONS "\\b(?:__)?local\\b(?:(?!global\\b|constant\\b)[^;{}])*+"
/* The end of `(*name)[spelling]` or of `name[...][spelling]`. */
#define LAST_EXTENT(spelling)                                                                      \
    "(?:" ROW_POINTER SUBSCRIPT "*?|\\w" SUBSCRIPT "+?)\\K\\s*\\[" spelling "\\](?!\\s*\\[)"

/* Offsets into the text; `end` is 0 for none. */
struct span {
    int start, end;
};

struct extent {
    int start, end; /* inside its brackets */
    uint64_t added;
};

struct editor {
    const char *text;
    const char *code; /* the same, with comments and line splices blanked */
    struct span all;
    GArray *extents; /* to change; one may come twice */
};

/* The first match that lies within `within`. A pattern may narrow its match with \K. */
PRINTF_LIKE(3, 4)
static struct span find(const char *code, struct span within, const char *format, ...)
{
    va_list list;
    va_start(list, format);
    g_autofree char *own = g_strdup_vprintf(format, list);
    va_end(list);
    g_autofree char *pattern = g_strconcat(DEFINITIONS, own, NULL);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    struct span found = { 0 };
    if (regex && g_regex_match_full(regex, code, within.end, within.start, 0, &match, NULL))
        g_match_info_fetch_pos(match, 0, &found.start, &found.end);
    return found;
}

static char *without_comments(const char *text)
{
    char *code = g_strdup(text);
    g_autoptr(GRegex) regex =
        g_regex_new("(?:\"(?:[^\"\\\\\\n]|\\\\.)*+\"|'(?:[^'\\\\\\n]|\\\\.)*+')(*SKIP)(*FAIL)"
                    "|/\\*.*?\\*/|//(?:\\\\\\n|[^\\n])*+|\\\\\\n",
                    G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    struct span span;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL))
        if (g_match_info_fetch_pos(match, 0, &span.start, &span.end))
            memset(code + span.start, ' ', (size_t)(span.end - span.start));
    return code;
}

/* Follows the #line directives to the first line after `from` that is at `place`. */
static struct span find_line(const char *text, struct place place, int from)
{
    bool in_file = false;
    long number = 1;
    for (const char *line = text, *end; *line; line = end + (*end != '\0'), number++) {
        end = line + strcspn(line, "\n");
        if (in_file && number == place.line && line - text >= from)
            return (struct span){ (int)(line - text), (int)(end - text) };
        if (!g_str_has_prefix(line, "#line "))
            continue;
        char *name;
        number = strtol(line + strlen("#line "), &name, 10) - 1;
        if (end - name > 2 && name[1] == '"') {
            g_autofree char *escaped = g_strndup(name + 2, (size_t)(end - name) - 3);
            g_autofree char *file = g_strcompress(escaped);
            in_file = text_equal(file, place.file);
        }
    }
    return (struct span){ 0 };
}

/* `span` ends with the extent's `]`, and starts at its `[` or in the space before. */
static struct extent add_extent(struct editor *editor, struct span span, uint64_t added)
{
    int open = span.start + (int)strcspn(editor->code + span.start, "[");
    struct extent extent = { open + 1, span.end - 1, added };
    g_array_append_val(editor->extents, extent);
    return extent;
}

/* Adds the local declarators, in any function, whose last extent is spelt as `model` is. Adds none,
 * and returns false, unless some of them are pointers or parameters. */
static bool add_row_pointers(struct editor *editor, struct extent model)
{
    const char *code = editor->code;
    g_autofree char *spelling = g_regex_escape_string(code + model.start, model.end - model.start);
    unsigned before = editor->extents->len;
    bool pointers = false;
    struct span rest = editor->all, statement, last;
    for (; (statement = find(code, rest, LOCAL_DECLARATIONS)).end; rest.start = statement.end) {
        bool point = code[statement.end] != ';' || find(code, statement, ROW_POINTER).end;
        for (; (last = find(code, statement, LAST_EXTENT("%s"), spelling)).end;
             statement.start = last.end) {
            add_extent(editor, last, model.added);
            pointers |= point;
        }
    }
    if (!pointers)
        g_array_set_size(editor->extents, before);
    return pointers;
}

/* The last subscript of the first `name[` on `line`, if it has as many as `rank`. */
static struct span find_last_extent(const struct editor *editor, struct span line, const char *name,
                                    int rank)
{
    struct span start = find(editor->code, line, "\\b%s(?=\\s*(?:\\[|$))", name);
    if (!start.end)
        return start;
    return find(editor->code, (struct span){ start.end, editor->all.end },
                "\\G" SUBSCRIPT "{%d}\\K" SUBSCRIPT "(?!\\s*\\[)", rank - 1);
}

/* Whether the kernel's `body`, or a macro, takes some row but the first. Longer rows change nothing
 * for a kernel that only ever counts from the array's start. */
static bool picks_rows(const struct editor *editor, struct span body, const char *name, int rank)
{
    g_autofree char *use =
        g_strdup_printf("\\b%s" SUBSCRIPT "{%d}\\s*\\[(?!\\s*0\\s*\\])", name, rank - 2);
    return find(editor->code, body, "%s", use).end ||
           find(editor->code, editor->all, "^\\s*#\\s*define\\b.*%s", use).end;
}

static bool add_declaration(struct editor *editor, const struct wider_rows *change,
                            struct span line, clroof_error *error)
{
    const struct object *array = change->array;
    g_autofree char *name = g_regex_escape_string(array->name, -1);
    int rank = 0;
    while (rank < (int)COUNT(array->extents) && array->extents[rank])
        rank++;
    struct span last = find_last_extent(editor, line, name, rank);
    if (!last.end)
        return fail(error, CLROOF_UNSUPPORTED, "a macro or typedef hides the rows of `%s`",
                    array->name);
    struct extent extent = add_extent(editor, last, change->elements);

    /* A local array is declared in its kernel's outermost block. */
    struct span body = find(editor->code, (struct span){ last.end, editor->all.end }, "(?&block)");
    bool decays = find(editor->code, body, "\\b%s\\b(?!" SUBSCRIPT "{%d})", name, rank - 1).end;
    if ((decays && add_row_pointers(editor, extent)) || picks_rows(editor, body, name, rank))
        return true;
    return fail(error, CLROOF_UNSUPPORTED, "the kernel uses `%s` as a flat array", array->name);
}

static bool add_array(struct editor *editor, const struct wider_rows *change, clroof_error *error)
{
    struct place place = change->array->place;
    struct span line = find_line(editor->text, place, 0);
    if (!line.end)
        return fail(error, CLROOF_UNSUPPORTED, "the declaration of `%s` is not in the source",
                    change->array->name);
    /* A header may have been included several times. */
    for (; line.end; line = find_line(editor->text, place, line.end))
        if (!add_declaration(editor, change, line, error))
            return false;
    return true;
}

static int by_start(const void *first, const void *second)
{
    return ((const struct extent *)first)->start - ((const struct extent *)second)->start;
}

static char *edited(const struct editor *editor)
{
    GString *out = g_string_new(NULL);
    int done = 0;
    g_array_sort(editor->extents, by_start);
    for (unsigned i = 0; i < editor->extents->len; i++) {
        struct extent extent = g_array_index(editor->extents, struct extent, i);
        if (extent.start < done)
            continue;
        g_string_append_len(out, editor->text + done, extent.start - done);
        g_string_append_printf(out, "(%.*s) + %llu", extent.end - extent.start,
                               editor->text + extent.start, (unsigned long long)extent.added);
        done = extent.end;
    }
    return g_string_free(g_string_append(out, editor->text + done), FALSE);
}

char *declarations_widen(const char *text, const struct wider_rows *changes, size_t count,
                         clroof_error *error)
{
    g_autofree char *code = without_comments(text);
    g_autoptr(GArray) extents = g_array_new(FALSE, FALSE, sizeof(struct extent));
    struct editor editor = { text, code, { 0, (int)strlen(text) }, extents };
    for (size_t i = 0; i < count; i++)
        if (!add_array(&editor, &changes[i], error))
            return NULL;
    return edited(&editor);
}
