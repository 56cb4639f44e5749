#include "mend/patch.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "launch/mention.h"
#include "launch/saved.h"

enum { CONTEXT_LINES = 3 };

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* As it is on disk, with its line end. */
struct line {
    const char *before;
    const char *after; /* NULL if it stays */
    bool shown;
};
typedef LIST(struct line) saved_line_list;

static bool renumbers_lines(const char *text)
{
    g_autoptr(GString) code = g_string_new(NULL);
    for (struct lines lines = { .end = text, .code = code }; lines_next(&lines);)
        if (text_equal(lines.directive, "line") ||
            (code->str[0] == '#' && g_ascii_isdigit(*lines.rest)))
            return true;
    return false;
}

static bool is_edited(const struct source_file *file, const edit_list *edits)
{
    LIST_EACH (edit, edits)
        if (text_equal(edit->place.file, file->path))
            return true;
    return false;
}

bool edits_are_in_files(const edit_list *edits, const struct program *program, clroof_error *error)
{
    const struct source_file *end = program->files + program->file_count;
    for (const struct source_file *file = program->files; edits->count && file < end; file++)
        if (renumbers_lines(file->text))
            return fail(error, CLROOF_UNSUPPORTED, "%s renumbers its lines", file->path);
    LIST_EACH (edit, edits) {
        const struct source_file *file = program->files;
        while (file < end && !text_equal(file->path, edit->place.file))
            file++;
        if (file == end)
            return fail(error, CLROOF_UNSUPPORTED,
                        "the code to change comes from a macro in the options");
    }
    return true;
}

static size_t line_length(const char *text)
{
    size_t length = strcspn(text, "\n");
    return length + (text[length] == '\n');
}

/* `saved` is the line on disk, and `read` what the compiler was given for it. Returns false if it
 * has edits whose columns would not hold there. */
static bool edit_line(struct line *saved, const char *read, struct place place,
                      const edit_list *edits, struct arena *arena)
{
    size_t length = strcspn(read, "\n");
    g_autoptr(GString) edited = g_string_new(NULL);
    if (!edits_apply_to_line(edits, place, read, length, edited))
        return true;
    const char *start = saved->before;
    start += g_str_has_prefix(start, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    const char *ending = strncmp(start, read, length) == 0 ? start + length : "?";
    if (*ending && !text_equal(ending, "\n") && !text_equal(ending, "\r\n"))
        return false;
    if (*ending == '\r')
        g_string_replace(edited, "\n", "\r\n", 0);
    saved->after = arena_printf(arena, "%.*s%s%s", (int)(start - saved->before), saved->before,
                                edited->str, ending);
    return true;
}

/* The lines of `saved`, which holds the file; none if it is not line for line what was compiled. */
static saved_line_list edit_lines(const struct source_file *file, const char *saved,
                                  const edit_list *edits, struct arena *arena)
{
    saved_line_list lines = { 0 };
    const char *read = file->text;
    for (; *saved; saved += line_length(saved), read += line_length(read)) {
        struct line *line =
            LIST_ADD(arena, &lines, { arena_keep(arena, g_strndup(saved, line_length(saved))) });
        if (!edit_line(line, read, (struct place){ file->path, (int)lines.count }, edits, arena))
            return (saved_line_list){ 0 };
    }
    return *read ? (saved_line_list){ 0 } : lines;
}

static saved_line_list edit_saved_lines(const struct source_file *file, const edit_list *edits,
                                        struct arena *arena)
{
    clroof_error ignored;
    const char *saved =
        file->unsaved ? NULL : arena_keep(arena, file_read(file->path, TEXT_LIMIT, NULL, &ignored));
    return edit_lines(file, saved ? saved : file->text, edits, arena);
}

char *patched_file(const struct source_file *file, const edit_list *edits)
{
    struct arena arena = { 0 };
    saved_line_list lines = edit_saved_lines(file, edits, &arena);
    if (!lines.count)
        lines = edit_lines(file, file->text, edits, &arena);
    GString *contents = g_string_new(NULL);
    LIST_EACH (line, &lines)
        g_string_append(contents, line->after ? line->after : line->before);
    arena_free(&arena);
    return g_string_free(contents, FALSE);
}

/* A result holds only UTF-8, so context stops short of other lines. `git apply` takes a hunk
 * without context after it to be at the file's end. */
static bool choose_context(const saved_line_list *lines)
{
    ptrdiff_t count = (ptrdiff_t)lines->count;
    for (ptrdiff_t changed = 0; changed < count; changed++) {
        if (!lines->items[changed].after)
            continue;
        for (int step = -1; step <= 1; step += 2)
            for (ptrdiff_t i = changed; i >= 0 && i < count && labs(i - changed) <= CONTEXT_LINES &&
                                        g_utf8_validate(lines->items[i].before, -1, NULL);
                 i += step)
                lines->items[i].shown = true;
        if (!lines->items[MIN(changed + 1, count - 1)].shown)
            return false;
    }
    return count > 0;
}

/* Writes each line of the first `length` bytes after `sign`, and returns how many there are. */
static size_t write_lines(GString *out, char sign, const char *text, size_t length)
{
    size_t count = 0;
    for (const char *end = text + length; text < end; text += line_length(text), count++) {
        g_string_append_c(out, sign);
        g_string_append_len(out, text, (gssize)line_length(text));
        if (!strchr(text, '\n'))
            g_string_append(out, "\n\\ No newline at end of file\n");
    }
    return count;
}

/* Returns how many lines it becomes. One that only gains neighbours stays as context. */
static size_t write_line(GString *out, const struct line *line)
{
    const char *before = line->before, *after = line->after ? line->after : before;
    for (const char *kept = after; *kept; kept += line_length(kept)) {
        if (line_length(kept) != strlen(before) || !g_str_has_prefix(kept, before))
            continue;
        size_t count = write_lines(out, '+', after, (size_t)(kept - after));
        count += write_lines(out, ' ', before, strlen(before));
        kept += strlen(before);
        return count + write_lines(out, '+', kept, strlen(kept));
    }
    write_lines(out, '-', before, strlen(before));
    return write_lines(out, '+', after, strlen(after));
}

static void write_hunks(GString *out, const saved_line_list *lines)
{
    size_t added = 0;
    for (size_t start = 0, end; start < lines->count; start = end + 1) {
        g_autoptr(GString) body = g_string_new(NULL);
        size_t count = 0;
        for (end = start; end < lines->count && lines->items[end].shown; end++)
            count += write_line(body, &lines->items[end]);
        if (count)
            g_string_append_printf(out, "@@ -%zu,%zu +%zu,%zu @@\n%s", start + 1, end - start,
                                   start + 1 + added, count, body->str);
        added += count - (end - start);
    }
}

/* As git writes a name: quoted as in C if need be, and ended by a tab if it has spaces. */
static void write_name(GString *out, const char *mark, const char *side, const char *name)
{
    g_autofree char *escaped = g_strescape(name, NULL);
    const char *quote = text_equal(escaped, name) ? "" : "\"";
    g_string_append_printf(out, "%s %s%s/%s%s%s\n", mark, quote, side, escaped, quote,
                           strchr(name, ' ') ? "\t" : "");
}

/* `git apply` follows no links. */
static const char *real_path(const char *path, struct arena *arena)
{
    char *real = realpath(path, NULL);
    return arena_keep(arena, real ? real : g_canonicalize_filename(path, NULL));
}

/* The current folder if it holds all that is edited, since `git apply` takes no path that leads
 * out of its own; else the nearest that holds the source too. */
static const char *folder_for(const edit_list *edits, const struct program *program,
                              struct arena *arena)
{
    const char *here = real_path(".", arena);
    const char *nearest =
        arena_keep(arena, g_path_get_dirname(real_path(program->files[0].path, arena)));
    bool all_here = true;
    LIST_EACH (edit, edits) {
        const char *path = real_path(edit->place.file, arena);
        all_here = all_here && path_within(here, path);
        nearest = arena_keep(arena, folder_holding(nearest, path));
    }
    return all_here ? here : nearest;
}

void patch_write(struct fix *fix, const edit_list *edits, const struct program *program,
                 struct arena *arena)
{
    struct arena scratch = { 0 };
    const char *folder = folder_for(edits, program, &scratch);
    g_autoptr(GString) patch = g_string_new(NULL);
    bool whole = edits->count > 0;
    for (size_t i = 0; whole && i < program->file_count; i++) {
        const struct source_file *file = &program->files[i];
        if (!is_edited(file, edits))
            continue;
        saved_line_list lines = edit_saved_lines(file, edits, &scratch);
        const char *name = path_within(folder, real_path(file->path, &scratch));
        whole = choose_context(&lines);
        write_name(patch, "---", "a", name);
        write_name(patch, "+++", "b", name);
        write_hunks(patch, &lines);
    }
    fix->patch = whole ? arena_string(arena, patch->str) : NULL;
    if (whole && !text_equal(folder, real_path(".", &scratch)))
        fix->folder = arena_keep(arena, g_utf8_make_valid(folder, -1));
    arena_free(&scratch);
}
