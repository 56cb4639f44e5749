/* Only the device's compiler knows which #if holds, so every #include that can be found is written
 * out where it stands, conditions and all. A guarded header is left out only where it is certain
 * to have been read: when the branch that first included it is still open. */
#include "launch/include.h"

#include <stdlib.h>
#include <string.h>

#include "base/embedded.h"
#include "base/path.h"
#include "base/text.h"
#include "launch/memory.h"
#include "launch/mention.h"
#include "launch/refusal.h"
#include "launch/saved.h"

enum { FILE_LIMIT = 1024, INCLUDE_LIMIT = 65536, DEPTH_LIMIT = 64, BRANCH_LIMIT = 256 };

/* How often a file without a guard may be open at once; some include themselves as templates. */
enum { REENTRY_LIMIT = 3 };

struct header {
    const char *path, *identity;
    struct source_file *file;
    const char *guard; /* the macro of the #ifndef around the whole file, or NULL */
    bool own_guard;    /* nothing else had defined it */
    bool once;
    unsigned open;
    unsigned branch; /* in which it was last written; 0 for never */
};

struct expander {
    GString *text;
    struct program *program;
    const struct options *options;
    bool embedded;
    const char *given; /* the main file, if it is in memory */
    struct header *headers;
    struct source_file *files;
    GHashTable *included;            /* from where an #include stands to its header, or NULL */
    json_t *defined;                 /* every macro name met so far */
    unsigned branches[BRANCH_LIMIT]; /* the open ones, outermost first */
    unsigned branch_depth, branch_count, depth, includes;
    size_t bytes_read;
    clroof_error *error;
};

/* The macro in `#ifndef X` or `#if !defined(X)`, or "". */
static const char *guard_tested(const struct lines *lines)
{
    if (text_equal(lines->directive, "ifndef"))
        return lines->rest;
    const char *at = lines->rest + strspn(lines->rest, "! ");
    if (!text_equal(lines->directive, "if") || *lines->rest != '!' ||
        !g_str_has_prefix(at, "defined"))
        return "";
    at += strlen("defined");
    at += strspn(at, "( ");
    const char *end = at + name_length(at);
    return end[strspn(end, ") \t")] ? "" : at;
}

static void find_guard(struct header *header, struct arena *arena)
{
    g_autoptr(GString) code = g_string_new(NULL);
    struct lines lines = { .end = header->file->text, .code = code };
    const char *guard = NULL;
    long depth = 0;
    for (size_t seen = 0; lines_next(&lines);) {
        bool once = text_equal(lines.directive, "pragma") && has_word(lines.rest, "once");
        header->once |= once && depth <= (guard != NULL);
        if (once || (!*lines.directive && !*lines.rest))
            continue;
        const char *tested = seen == 0 ? guard_tested(&lines) : "";
        if (*tested)
            guard = arena_keep(arena, g_strndup(tested, name_length(tested)));
        bool defines = guard && text_equal(lines.directive, "define") &&
                       g_str_has_prefix(lines.rest, guard) &&
                       name_length(lines.rest) == strlen(guard);
        if ((seen == 1 && !defines) || (seen > 0 && depth == 0) ||
            (depth == 1 && g_str_has_prefix(lines.directive, "el")))
            guard = NULL;
        depth += g_str_has_prefix(lines.directive, "if") - text_equal(lines.directive, "endif");
        seen++;
    }
    header->guard = guard;
}

static const char *read_source(const struct expander *expander, const char *path)
{
    if (!expander->embedded)
        return arena_keep(&expander->program->arena, saved_read(path, expander->error));
    if (!embedded_text(path))
        error_set(expander->error, CLROOF_INPUT, "no built-in file is called %s", path);
    return embedded_text(path);
}

static struct header *header_at(struct expander *expander, const char *path)
{
    struct program *program = expander->program;
    const char *given = program->file_count ? NULL : expander->given;
    bool unsaved = given || expander->embedded;
    g_autofree char *real = unsaved ? NULL : realpath(path, NULL);
    const char *identity = real ? real : path;
    for (size_t i = 0; i < program->file_count; i++)
        if (text_equal(expander->headers[i].identity, identity))
            return &expander->headers[i];
    if (program->file_count == FILE_LIMIT) {
        error_set(expander->error, CLROOF_INPUT, "the source has more than the limit of %d files",
                  FILE_LIMIT);
        return NULL;
    }
    const char *text = given ? arena_string(&program->arena, given) : read_source(expander, path);
    if (!text)
        return NULL;
    struct arena *arena = &program->arena;
    struct header *header = &expander->headers[program->file_count];
    *header = (struct header){ .path = arena_string(arena, path),
                               .identity = arena_string(arena, identity),
                               .file = &expander->files[program->file_count++] };
    *header->file =
        (struct source_file){ arena_keep(arena, g_utf8_make_valid(path, -1)), text, unsaved };
    find_guard(header, arena);
    header->own_guard = header->guard && !json_object_get(expander->defined, header->guard);
    return header;
}

static char *look_in(const struct expander *expander, const char *folder, const char *name)
{
    g_autofree char *path = path_join(folder, name);
    if (!expander->embedded)
        return g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer(&path) : NULL;
    g_autofree char *rooted = g_canonicalize_filename(path, "/");
    return embedded_text(rooted + 1) ? g_strdup(rooted + 1) : NULL;
}

static char *look_in_given(const struct expander *expander, const char *folder, const char *name)
{
    struct program *program = expander->program;
    char *path = look_in(expander, folder, name);
    if (path && !list_holds(&program->used_folders, folder))
        LIST_ADD(&program->arena, &program->used_folders, folder);
    return path;
}

/* The file that an #include's operand names, for g_free(); or NULL. */
static char *search(const struct expander *expander, const struct header *from, const char *operand)
{
    const char *close = *operand == '"'   ? strchr(operand + 1, '"')
                        : *operand == '<' ? strchr(operand, '>')
                                          : NULL;
    if (!close)
        return NULL;
    g_autofree char *name =
        g_strdelimit(g_strndup(operand + 1, (size_t)(close - operand - 1)), "\\", '/');
    g_autofree char *beside = g_path_get_dirname(from->path);
    g_autofree char *top = g_path_get_dirname(expander->headers[0].path);
    char *path = *operand == '"' ? look_in(expander, beside, name) : NULL;
    LIST_EACH (folder, &expander->options->folders)
        path = path ? path : look_in_given(expander, *folder, name);
    path = path ? path : look_in(expander, top, name);
    return path ? path : look_in_given(expander, ".", name);
}

static void mark_line(GString *text, const struct header *header, unsigned line)
{
    g_autoptr(GString) path = g_string_new(header->file->path);
    g_string_replace(path, "\\", "\\\\", 0);
    g_string_replace(path, "\"", "\\\"", 0);
    g_string_replace(path, "\n", "\\n", 0);
    bool midline = text->len && text->str[text->len - 1] != '\n';
    g_string_append_printf(text, "%s#line %u \"%s\"\n", midline ? "\n" : "", line, path->str);
}

static bool surely_read(const struct expander *expander, const struct header *header)
{
    for (unsigned i = 0; (header->guard || header->once) && i <= expander->branch_depth; i++)
        if (expander->branches[i] == header->branch)
            return true;
    return false;
}

/* `same_branch` is for a guard, which hides nothing that was not read before. */
static bool track_branch(struct expander *expander, const char *directive, bool same_branch)
{
    bool opens = g_str_has_prefix(directive, "if");
    if (opens && expander->branch_depth + 1 == BRANCH_LIMIT)
        return refuse(expander->error, "#if is nested more than the limit of %d deep",
                      BRANCH_LIMIT - 1);
    unsigned *top = &expander->branches[expander->branch_depth];
    if (opens)
        top[1] = same_branch ? top[0] : ++expander->branch_count;
    else if (g_str_has_prefix(directive, "el") && expander->branch_depth > 0)
        *top = ++expander->branch_count;
    expander->branch_depth +=
        opens - (text_equal(directive, "endif") && expander->branch_depth > 0);
    return true;
}

static void track_macro(struct expander *expander, const struct lines *lines)
{
    size_t length = name_length(lines->rest);
    if (text_equal(lines->directive, "define"))
        json_object_setn_new(expander->defined, lines->rest, length, json_true());
    for (size_t i = 0; text_equal(lines->directive, "undef") && i < expander->program->file_count;
         i++) {
        const char *guard = expander->headers[i].guard;
        if (guard && strlen(guard) == length && g_str_has_prefix(lines->rest, guard))
            expander->headers[i].guard = NULL;
    }
}

static bool write_file(struct expander *expander, struct header *header);

/* Headers without guards may bring one line up a million times, so its answer is kept. */
static bool find_included(struct expander *expander, const struct header *from,
                          const struct lines *lines, struct header **found)
{
    if (g_hash_table_lookup_extended(expander->included, lines->start, NULL, (void **)found))
        return true;
    g_autofree char *path = search(expander, from, lines->rest);
    *found = path ? header_at(expander, path) : NULL;
    g_hash_table_insert(expander->included, (void *)lines->start, *found);
    return *found || !path;
}

static bool write_include(struct expander *expander, struct header *header)
{
    if (surely_read(expander, header))
        return true;
    if (header->open < REENTRY_LIMIT && expander->depth < DEPTH_LIMIT)
        return write_file(expander, header);
    /* The compiler sees this only if the conditions really lead here. */
    g_string_append_printf(expander->text, "#error %s\n",
                           header->open
                               ? "the headers include each other without end; add an include guard"
                               : "the headers are nested more than the limit of 64 deep");
    return true;
}

static bool write_lines(struct expander *expander, struct header *header)
{
    g_autoptr(GString) code = g_string_new(NULL);
    struct lines lines = { .end = header->file->text, .next_number = 1, .code = code };
    GString *text = expander->text;
    bool shifted = false, ok = true;
    unsigned outside = expander->branch_depth;
    while (ok && lines_next(&lines)) {
        const char *directive = lines.directive;
        bool includes = text_equal(directive, "include");
        bool once = header->once && text_equal(directive, "pragma") && has_word(lines.rest, "once");
        struct header *found = NULL;
        if (includes && !find_included(expander, header, &lines, &found))
            return false;
        if (found)
            ok = write_include(expander, found);
        else if (!once)
            g_string_append_len(text, lines.start, lines.end - lines.start);
        expander->program->needs_folders |=
            (includes && name_length(lines.rest)) || strstr(lines.rest, "__has_include");
        shifted |= found || once;
        /* A skipped branch skips the #line inside it too. */
        if (found || once || (shifted && has_word("else elif endif", directive)))
            mark_line(text, header, lines.next_number);
        track_macro(expander, &lines);
        ok = ok &&
             track_branch(expander, directive,
                          header->guard && header->own_guard && expander->branch_depth == outside);
    }
    return ok;
}

static bool write_file(struct expander *expander, struct header *header)
{
    GString *text = expander->text;
    expander->bytes_read += strlen(header->file->text);
    if (expander->bytes_read > TEXT_LIMIT || text->len > 2 * (size_t)TEXT_LIMIT ||
        ++expander->includes > INCLUDE_LIMIT)
        return refuse(expander->error,
                      "%s and its headers pass the limit of %d MiB or %d inclusions; does a header "
                      "lack an include guard?",
                      expander->headers[0].path, TEXT_LIMIT >> 20, INCLUDE_LIMIT);
    bool wrapped = header->once && expander->depth > 0;
    size_t index = (size_t)(header - expander->headers);
    if (wrapped)
        g_string_append_printf(text, "#ifndef CLROOF_ONCE_%zu\n#define CLROOF_ONCE_%zu\n", index,
                               index);
    mark_line(text, header, 1);
    header->branch = expander->branches[expander->branch_depth];
    header->open++;
    expander->depth++;
    bool ok = write_lines(expander, header);
    expander->depth--;
    header->open--;
    /* Two newlines end even a last line that has a backslash. */
    g_string_append(text, wrapped ? "\n\n#endif\n" : expander->depth ? "\n\n" : "\n");
    return ok;
}

bool include_expand(GString *text, struct program *program, const clroof_launch *launch,
                    const struct options *options, clroof_error *error)
{
    json_auto_t *defined = json_copy(options->macros);
    g_autoptr(GHashTable) included = g_hash_table_new(NULL, NULL);
    struct expander expander = {
        .text = text,
        .program = program,
        .options = options,
        .embedded = launch->embedded,
        .given = launch->memory ? launch->memory->source : NULL,
        .headers = arena_array(&program->arena, FILE_LIMIT, sizeof(struct header)),
        .files = arena_array(&program->arena, FILE_LIMIT, sizeof(struct source_file)),
        .included = included,
        .defined = defined,
        .branches = { 1 },
        .branch_count = 1,
        .error = error,
    };
    program->files = expander.files;
    struct header *first = header_at(&expander, get_string(launch->contents, "source"));
    return first && write_file(&expander, first);
}
