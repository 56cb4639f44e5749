/* Writing a program's sources as files that build anywhere. Every header that can be found is
 * copied beside the source and its #include is pointed at the copy, so lines keep their numbers. */
#include <ctype.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/text.h"
#include "command/profile/replay.h"

enum { MAX_DEPTH = 64, MAX_HEADER_BYTES = 64 << 20 };

/* One source as it was compiled. */
struct unit {
    const char *headers, *headers_end; /* the PART_HEADER entries given with it */
    const char *folder, *options, *source;
    json_t *includes; /* the folders that its options name, then its own */
};

struct writer {
    const char *folder;
    json_t *copies; /* where a header came from, to its name here */
    json_t *taken;  /* names in use */
    bool computed;  /* an #include names its file through a macro */
    clroof_error *error;
};

static const char *after(const char *string)
{
    return string + strlen(string) + 1;
}

/* The length of the option at `start`, as a driver would split it. */
static size_t word_length(const char *start)
{
    const char *end = start;
    for (char quote = 0; *end && (quote || !isspace((unsigned char)*end)); end++) {
        if (*end == '\\' && end[1])
            end++;
        else if (*end == quote)
            quote = 0;
        else if (!quote && (*end == '"' || *end == '\''))
            quote = *end;
    }
    return (size_t)(end - start);
}

static const char *skip_space(const char *string)
{
    return string + strspn(string, " \t\r\n");
}

/* The value of -I or -D at `*cursor`, unquoted, for free(). Moves the cursor past it. */
static char *take_value(const char **cursor)
{
    const char *start = skip_space(*cursor + 2);
    size_t length = word_length(start);
    struct text value = { 0 };
    for (size_t i = 0; i < length; i++) {
        bool escaped = start[i] == '\\' && i + 1 < length;
        i += escaped;
        if (escaped || start[i] != '"')
            text_add_bytes(&value, &start[i], 1);
    }
    *cursor = start + length;
    return text_take(&value);
}

static void add_include(struct unit *unit, const char *folder)
{
    char *path = folder ? path_join(unit->folder, folder) : NULL;
    json_array_append_new(unit->includes, path ? json_string_nocheck(path) : NULL);
    free(path);
}

/* Units that become one source cannot share their macros through the options. */
struct scope {
    struct text before, behind;
};

static void add_macro(struct scope *scope, const char *definition)
{
    int length = (int)strcspn(definition, "=");
    text_printf(&scope->before, "#define %.*s %s\n", length, definition,
                definition[length] ? definition + length + 1 : "1");
    text_printf(&scope->behind, "#undef %.*s\n", (int)strcspn(definition, "=("), definition);
}

/* Takes the folders out of the options, and the macros too if there is a scope for them. */
static void sort_options(struct unit *unit, struct text *options, struct scope *scope)
{
    for (const char *word = skip_space(unit->options); *word; word = skip_space(word)) {
        bool folder = starts_with(word, "-I");
        if (folder || (scope && starts_with(word, "-D"))) {
            char *value = take_value(&word);
            if (folder)
                add_include(unit, value);
            else if (value)
                add_macro(scope, value);
            free(value);
            continue;
        }
        size_t length = word_length(word);
        char *option = strndup(word, length);
        if (option && !(scope && has_word(text_view(options), option)))
            text_printf(options, "%s%s", options->length ? " " : "", option);
        free(option);
        word += length;
    }
    add_include(unit, unit->folder);
}

static char *readable(const char *folder, const char *name)
{
    struct stat facts;
    char *path = path_join(folder, name);
    char *real =
        path && stat(path, &facts) == 0 && S_ISREG(facts.st_mode) ? realpath(path, NULL) : NULL;
    free(path);
    return real;
}

/* The path of the header, or NULL. `beside` is the folder of the header that includes it. */
static char *locate(const struct unit *unit, const char *beside, const char *name)
{
    char *path = beside ? readable(beside, name) : NULL;
    for (size_t i = 0; !path && i < json_array_size(unit->includes); i++)
        path = readable(json_string_value(json_array_get(unit->includes, i)), name);
    return path;
}

static const char *given_header(const struct unit *unit, const char *name)
{
    for (const char *at = unit->headers; at < unit->headers_end; at = after(after(after(at))))
        if (same(after(at), name))
            return after(after(at));
    return NULL;
}

/* A plain name that no other file here has. The writer owns it. */
static const char *fresh_name(struct writer *writer, const char *wanted, const char *origin)
{
    for (unsigned number = 1;; number++) {
        char *name = number == 1 ? strdup(wanted) : string_printf("%u-%s", number, wanted);
        if (!name)
            return NULL;
        for (char *letter = name; *letter; letter++)
            *letter = isalnum((unsigned char)*letter) || strchr(".-", *letter) ? *letter : '_';
        bool free_name = !json_object_get(writer->taken, name) && !ends_with(name, ".json") &&
                         !ends_with(name, ".bin");
        if (!free_name && !json_object_get(writer->taken, name))
            wanted = "header.h";
        if (free_name) {
            put(writer->taken, name, json_true());
            json_object_set_new_nocheck(writer->copies, origin, json_string(name));
        }
        free(name);
        if (free_name)
            return json_string_value(json_object_get(writer->copies, origin));
    }
}

static bool write_source(struct writer *writer, const struct unit *unit, const char *text,
                         const char *beside, const char *name, int depth);

/* Points `*copy` at the header's name here, or leaves it NULL if there is no such header: the
 * line may be one that the preprocessor skips. */
static bool copy_header(struct writer *writer, const struct unit *unit, const char *beside,
                        const char *name, int depth, const char **copy)
{
    const char *given = given_header(unit, name);
    char *origin = given ? string_printf("%s %llx", name,
                                         (unsigned long long)hash_bytes(0, given, strlen(given)))
                         : locate(unit, beside, name);
    *copy = origin ? json_string_value(json_object_get(writer->copies, origin)) : NULL;
    bool copied = true;
    if (origin && !*copy && depth < MAX_DEPTH) {
        char *text = given ? NULL : file_read(origin, MAX_HEADER_BYTES, NULL, writer->error);
        char *folder = given ? NULL : path_folder(origin);
        *copy = fresh_name(writer, path_name(name), origin);
        copied = (*copy || fail_memory(writer->error)) && (given || text) &&
                 write_source(writer, unit, given ? given : text, folder, *copy, depth + 1);
        free(folder);
        free(text);
    }
    free(origin);
    return copied;
}

/* What follows `#include` on this line, or NULL. */
static const char *included_by(const char *line)
{
    line += starts_with(line, "\xef\xbb\xbf") ? 3 : 0;
    line += strspn(line, " \t");
    if (*line++ != '#')
        return NULL;
    line += strspn(line, " \t");
    if (!starts_with(line, "include"))
        return NULL;
    line += strlen("include");
    return line + strspn(line, " \t");
}

static bool write_source(struct writer *writer, const struct unit *unit, const char *text,
                         const char *beside, const char *name, int depth)
{
    struct text out = { 0 };
    bool going = true;
    while (going && *text) {
        const char *target = included_by(text), *copy = NULL;
        bool quoted = target && (*target == '"' || *target == '<');
        writer->computed |= target && !quoted;
        size_t length = quoted ? strcspn(target + 1, "\">\n") : 0;
        char *header = length && target[1 + length] > '\n' ? strndup(target + 1, length) : NULL;
        going = !header || copy_header(writer, unit, beside, header, depth, &copy);
        free(header);
        if (copy) {
            text_printf(&out, "%.*s\"%s\"", (int)(target - text), text, copy);
            text = target + length + 2;
        }
        length = strcspn(text, "\n");
        length += text[length] != '\0';
        text_add_bytes(&out, text, length);
        text += length;
    }
    char *path = path_join(writer->folder, name);
    going = going && ((path && !out.failed) || fail_memory(writer->error)) &&
            file_replace(path, text_view(&out), out.length, writer->error);
    free(path);
    text_free(&out);
    return going;
}

/* Reads the unit at `*cursor`, and moves past it. */
static bool next_unit(const char **cursor, const char *end, struct unit *unit)
{
    const char *strings[4] = { 0 };
    unit->headers = *cursor;
    do {
        unit->headers_end = *cursor;
        size_t count = *cursor < end && same(*cursor, PART_HEADER) ? 3 : 4;
        for (size_t i = 0; i < count; i++, *cursor = after(*cursor)) {
            if (*cursor >= end)
                return false;
            strings[i] = *cursor;
        }
    } while (same(strings[0], PART_HEADER));
    unit->folder = strings[1];
    unit->options = strings[2];
    unit->source = strings[3];
    return same(strings[0], PART_UNIT);
}

/* With `whole`, the unit is one of several, which that text includes in turn. */
static bool write_unit(struct writer *writer, struct unit *unit, const char *name,
                       struct text *options, struct text *whole)
{
    struct scope scope = { 0 };
    unit->includes = json_array();
    sort_options(unit, options, whole ? &scope : NULL);
    writer->computed = false;
    bool written = write_source(writer, unit, unit->source, NULL, name, 0);
    /* Such headers cannot be found without preprocessing, so they stay where they are. */
    for (size_t i = 0; writer->computed && i < json_array_size(unit->includes); i++)
        text_printf(options, " -I \"%s\"", json_string_value(json_array_get(unit->includes, i)));
    if (whole)
        text_printf(whole, "%s#include \"%s\"\n%s", text_view(&scope.before), name,
                    text_view(&scope.behind));
    text_free(&scope.before);
    text_free(&scope.behind);
    json_decref(unit->includes);
    return written;
}

char *sources_write(const char *parts, size_t size, const char *folder, const char *name,
                    clroof_error *error)
{
    struct writer writer = { folder, json_object(), json_pack("{sb}", name, true), false, error };
    struct text options = { 0 }, whole = { 0 };
    const char *cursor = parts, *end = parts + size;
    bool going = true;
    for (unsigned number = 1; going && (number == 1 || cursor < end); number++) {
        struct unit unit;
        going = next_unit(&cursor, end, &unit) ||
                fail(error, CLROOF_SYSTEM, "its source was not recorded whole");
        bool alone = number == 1 && cursor >= end;
        char *wanted = string_printf("unit%u.cl", number);
        const char *own = alone ? name : wanted ? fresh_name(&writer, wanted, wanted) : NULL;
        going = going && (own || fail_memory(error)) &&
                write_unit(&writer, &unit, own, &options, alone ? NULL : &whole);
        free(wanted);
    }
    if (going && whole.length)
        going = write_source(&writer, &(struct unit){ 0 }, text_view(&whole), NULL, name, 0);
    json_decref(writer.copies);
    json_decref(writer.taken);
    text_free(&whole);
    char *result = text_take(&options);
    if (going && (result || fail_memory(error)))
        return result;
    free(result);
    return NULL;
}
