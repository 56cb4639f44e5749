/* Only the device's compiler knows which #if holds, so every #include that can be found is written
 * out where it stands, conditions and all. A guarded header is left out only where it is certain
 * to have been read: when the branch that first included it is still open. */
#include "launch/include.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/embedded.h"
#include "base/file.h"
#include "launch/lines.h"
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
    struct expansion *out;
    struct program *program;
    const struct options *options;
    bool embedded;
    struct header *headers;
    size_t header_count;
    struct source_file *files;
    json_t *defined;                 /* every macro name met so far */
    unsigned branches[BRANCH_LIMIT]; /* the open ones, outermost first */
    unsigned branch_depth, branch_count, depth, includes;
    size_t bytes_read;
    clroof_error *error;
};

static const char *name_at(struct arena *arena, const char *text)
{
    char *name = arena_array(arena, name_length(text) + 1, 1);
    return name ? memcpy(name, text, name_length(text)) : NULL;
}

/* The macro in `#ifndef X` or `#if !defined(X)`, or "". */
static const char *guard_tested(const struct lines *lines)
{
    if (same(lines->directive, "ifndef"))
        return lines->rest;
    const char *at = lines->rest + strspn(lines->rest, "! ");
    if (!same(lines->directive, "if") || *lines->rest != '!' || !starts_with(at, "defined"))
        return "";
    at += strlen("defined");
    at += strspn(at, "( ");
    const char *end = at + name_length(at);
    return end[strspn(end, ") \t")] ? "" : at;
}

static void find_guard(struct header *header, struct arena *arena)
{
    struct lines lines = { .end = header->file->text };
    const char *guard = NULL;
    long depth = 0;
    for (size_t seen = 0; lines_next(&lines);) {
        bool once = same(lines.directive, "pragma") && has_word(lines.rest, "once");
        header->once |= once && depth <= (guard != NULL);
        if (once || (!*lines.directive && !*lines.rest))
            continue;
        if (seen == 0 && *guard_tested(&lines))
            guard = name_at(arena, guard_tested(&lines));
        bool defines = guard && same(lines.directive, "define") && starts_with(lines.rest, guard) &&
                       name_length(lines.rest) == strlen(guard);
        if ((seen == 1 && !defines) || (seen > 0 && depth == 0) ||
            (depth == 1 && starts_with(lines.directive, "el")))
            guard = NULL;
        depth += starts_with(lines.directive, "if") - same(lines.directive, "endif");
        seen++;
    }
    text_free(&lines.code);
    header->guard = guard;
}

static bool load(struct expander *expander, struct header *header)
{
    struct arena *arena = &expander->program->arena;
    char *read = expander->embedded ? NULL : saved_read(header->path, expander->error);
    const char *text = expander->embedded ? embedded_text(header->path) : read;
    if (!text)
        return expander->embedded &&
               fail(expander->error, CLROOF_INPUT, "no built-in file is called %s", header->path);
    json_t *shown = json_text(header->path);
    *header->file = (struct source_file){ .path = arena_string(arena, get_string(shown, "")),
                                          .text = arena_string(arena, text) };
    json_decref(shown);
    free(read);
    if (!header->file->path || !header->file->text)
        return fail_memory(expander->error);
    find_guard(header, arena);
    header->own_guard = header->guard && !json_object_get(expander->defined, header->guard);
    return true;
}

static struct header *header_at(struct expander *expander, const char *path)
{
    struct program *program = expander->program;
    char *real = expander->embedded ? NULL : realpath(path, NULL);
    size_t index = 0;
    while (index < expander->header_count &&
           !same(expander->headers[index].identity, real ? real : path))
        index++;
    struct header *header = &expander->headers[index];
    bool ok =
        index < FILE_LIMIT || fail(expander->error, CLROOF_INPUT,
                                   "the source has more than the limit of %d files", FILE_LIMIT);
    if (ok && index == expander->header_count) {
        *header = (struct header){ .path = arena_string(&program->arena, path),
                                   .identity = arena_string(&program->arena, real ? real : path),
                                   .file = &expander->files[index] };
        ok = header->path && header->identity ? load(expander, header)
                                              : fail_memory(expander->error);
        expander->header_count += ok;
    }
    free(real);
    return ok ? header : NULL;
}

static char *look_in(const struct expander *expander, const char *folder, const char *name)
{
    struct stat status;
    char *path = folder ? path_join(folder, name) : NULL;
    if (path && (expander->embedded ? embedded_text(path) != NULL
                                    : stat(path, &status) == 0 && S_ISREG(status.st_mode)))
        return path;
    free(path);
    return NULL;
}

/* The file that an #include's operand names, for free(); or NULL. */
static char *search(const struct expander *expander, const struct header *from, const char *operand)
{
    const char *close = *operand == '"'   ? strchr(operand + 1, '"')
                        : *operand == '<' ? strchr(operand, '>')
                                          : NULL;
    char *name = close ? strndup(operand + 1, (size_t)(close - operand - 1)) : NULL;
    if (!name)
        return NULL;
    for (char *slash = name; (slash = strchr(slash, '\\'));)
        *slash = '/';
    char *beside = path_folder(from->path), *top = path_folder(expander->headers[0].path);
    char *path = *operand == '"' ? look_in(expander, beside, name) : NULL;
    const json_t *folders = expander->options->folders;
    for (size_t i = 0; !path && i < json_array_size(folders); i++)
        path = look_in(expander, json_string_value(json_array_get(folders, i)), name);
    path = path ? path : look_in(expander, top, name);
    path = path ? path : look_in(expander, ".", name);
    free(name);
    free(beside);
    free(top);
    return path;
}

static void mark_line(struct expander *expander, const struct header *header, unsigned line)
{
    struct text *text = &expander->out->text;
    if (text->length && text->data[text->length - 1] != '\n')
        text_add(text, "\n");
    text_printf(text, "#line %u \"", line);
    for (const char *at = header->file->path; *at; at++) {
        text_repeat(text, '\\', strchr("\"\\\n", *at) != NULL);
        text_add_bytes(text, *at == '\n' ? "n" : at, 1);
    }
    text_add(text, "\"\n");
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
    bool opens = starts_with(directive, "if");
    if (opens && expander->branch_depth + 1 == BRANCH_LIMIT)
        return fail(expander->error, CLROOF_INPUT, "#if is nested more than the limit of %d deep",
                    BRANCH_LIMIT - 1);
    unsigned *top = &expander->branches[expander->branch_depth];
    if (opens)
        top[1] = same_branch ? top[0] : ++expander->branch_count;
    else if (starts_with(directive, "el") && expander->branch_depth > 0)
        *top = ++expander->branch_count;
    expander->branch_depth += opens - (same(directive, "endif") && expander->branch_depth > 0);
    return true;
}

static void track_macro(struct expander *expander, const struct lines *lines)
{
    size_t length = name_length(lines->rest);
    if (same(lines->directive, "define"))
        json_object_setn_new(expander->defined, lines->rest, length, json_true());
    for (size_t i = 0; same(lines->directive, "undef") && i < expander->header_count; i++) {
        const char *guard = expander->headers[i].guard;
        if (guard && strlen(guard) == length && starts_with(lines->rest, guard))
            expander->headers[i].guard = NULL;
    }
}

static bool write_file(struct expander *expander, struct header *header);

static bool write_include(struct expander *expander, const char *path)
{
    struct header *header = header_at(expander, path);
    if (!header)
        return false;
    if (surely_read(expander, header))
        return true;
    if (header->open < REENTRY_LIMIT && expander->depth < DEPTH_LIMIT)
        return write_file(expander, header);
    /* The compiler sees this only if the conditions really lead here. */
    text_printf(&expander->out->text, "#error %s\n",
                header->open ? "the headers include each other without end; add an include guard"
                             : "the headers are nested more than the limit of 64 deep");
    return true;
}

static bool write_lines(struct expander *expander, struct header *header, struct lines *lines)
{
    struct text *text = &expander->out->text;
    bool shifted = false, ok = true;
    unsigned outside = expander->branch_depth;
    while (ok && lines_next(lines)) {
        const char *directive = lines->directive;
        bool includes = same(directive, "include");
        bool once = header->once && same(directive, "pragma") && has_word(lines->rest, "once");
        char *path = includes ? search(expander, header, lines->rest) : NULL;
        if (path)
            ok = write_include(expander, path);
        else if (!once)
            text_add_bytes(text, lines->start, (size_t)(lines->end - lines->start));
        expander->out->needs_folders |=
            (includes && name_length(lines->rest)) || strstr(lines->rest, "__has_include");
        shifted |= path || once;
        /* A skipped branch skips the #line inside it too. */
        if (path || once || (shifted && has_word("else elif endif", directive)))
            mark_line(expander, header, lines->next_number);
        free(path);
        track_macro(expander, lines);
        ok = ok &&
             track_branch(expander, directive,
                          header->guard && header->own_guard && expander->branch_depth == outside);
    }
    return ok;
}

static bool write_file(struct expander *expander, struct header *header)
{
    struct text *text = &expander->out->text;
    expander->bytes_read += strlen(header->file->text);
    if (expander->bytes_read > TEXT_LIMIT || text->length > 2 * (size_t)TEXT_LIMIT ||
        ++expander->includes > INCLUDE_LIMIT)
        return fail(expander->error, CLROOF_INPUT,
                    "%s and its headers pass the limit of %d MiB or %d inclusions; does a header "
                    "lack an include guard?",
                    expander->headers[0].path, TEXT_LIMIT >> 20, INCLUDE_LIMIT);
    bool wrapped = header->once && expander->depth > 0;
    size_t index = (size_t)(header - expander->headers);
    if (wrapped)
        text_printf(text, "#ifndef CLROOF_ONCE_%zu\n#define CLROOF_ONCE_%zu\n", index, index);
    mark_line(expander, header, 1);
    header->branch = expander->branches[expander->branch_depth];
    header->open++;
    expander->depth++;
    struct lines lines = { .end = header->file->text, .next_number = 1 };
    bool ok = write_lines(expander, header, &lines);
    text_free(&lines.code);
    expander->depth--;
    header->open--;
    /* Two newlines end even a last line that has a backslash. */
    text_add(text, wrapped ? "\n\n#endif\n" : expander->depth ? "\n\n" : "\n");
    return ok;
}

bool include_expand(struct expansion *expansion, struct program *program,
                    const clroof_launch *launch, const struct options *options, clroof_error *error)
{
    struct expander expander = {
        .out = expansion,
        .program = program,
        .options = options,
        .embedded = launch_is_embedded(launch),
        .headers = arena_array(&program->arena, FILE_LIMIT, sizeof(struct header)),
        .files = arena_array(&program->arena, FILE_LIMIT, sizeof(struct source_file)),
        .defined = json_copy(options->macros),
        .branches = { 1 },
        .branch_count = 1,
        .error = error,
    };
    program->files = expander.files;
    struct header *first = NULL;
    if (expander.headers && expander.files)
        first = header_at(&expander, get_string(launch_contents(launch), "source"));
    else
        fail_memory(error);
    bool ok =
        first && write_file(&expander, first) && (!expansion->text.failed || fail_memory(error));
    json_decref(expander.defined);
    program->file_count = expander.header_count;
    return ok;
}
