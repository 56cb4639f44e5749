#include "launch/program.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "launch/include.h"
#include "launch/lines.h"
#include "launch/spelling.h"

/* Drivers disagree on quoting, so only these characters are trusted to their options. */
static bool is_plain(const char *word)
{
    for (const char *at = word; *at; at++)
        if (!strchr("0123456789.+-/", *at) && !name_length((char[]){ *at, '\0' }))
            return false;
    return *word != '\0';
}

static void define_params(struct options *options, const clroof_launch *launch,
                          const json_t *params, const char *source)
{
    json_t *chosen = launch_params(launch, params), *value;
    const char *name;
    json_object_foreach (chosen, name, value) {
        if (json_object_get(get(launch_contents(launch), "args"), name) ||
            source_has_parameter(source, name))
            continue;
        struct text body = { 0 };
        spelling_show(value, &body);
        put_string(options->macros, name, text_view(&body));
        text_free(&body);
    }
    json_decref(chosen);
}

/* A macro goes in `words` if every driver will read it alike, and else in `head` as a line. */
static void place_macros(const struct options *options, json_t *words, struct text *head)
{
    const char *name;
    json_t *value;
    json_object_foreach (options->macros, name, value) {
        const char *body = json_string_value(value);
        if (is_plain(name) && is_plain(body)) {
            json_array_append_new(words, json_sprintf("-D%s=%s", name, body));
            continue;
        }
        text_printf(head, "%s#define %s ", head->length ? "" : "#line 1 \"<options>\"\n", name);
        for (; *body; body++)
            text_add_bytes(head, *body == '\n' || *body == '\r' ? " " : body, 1);
        text_add(head, "\n\n");
    }
}

static void add_folder(json_t *words, const char *folder)
{
    json_array_append_new(words, json_string("-I"));
    json_array_append_new(words, json_text(folder));
}

static void place_folders(const struct options *options, const char *source, json_t *words)
{
    for (size_t i = 0; i < json_array_size(options->folders); i++)
        add_folder(words, json_string_value(json_array_get(options->folders, i)));
    char *beside = path_folder(source);
    if (beside)
        add_folder(words, beside);
    free(beside);
}

static bool keep_words(struct program *program, const json_t *words)
{
    const char **kept = arena_array(&program->arena, json_array_size(words) + 1, sizeof *kept);
    struct text joined = { 0 };
    bool ok = kept != NULL;
    for (size_t i = 0; ok && i < json_array_size(words); i++) {
        kept[i] = arena_string(&program->arena, get_string(json_array_get(words, i), ""));
        ok = kept[i] != NULL;
        options_quote(ok ? kept[i] : "", &joined);
    }
    program->option_words = kept;
    program->options = arena_string(&program->arena, text_view(&joined));
    ok = ok && program->options && !joined.failed;
    text_free(&joined);
    return ok;
}

static bool assemble(struct program *program, const clroof_launch *launch,
                     const struct options *options, const struct expansion *expansion)
{
    const json_t *contents = launch_contents(launch);
    json_t *words = json_copy(options->others);
    struct text head = { 0 };
    place_macros(options, words, &head);
    if (expansion->needs_folders)
        place_folders(options, get_string(contents, "source"), words);
    char *text = arena_array(&program->arena, head.length + expansion->text.length + 1, 1);
    if (text)
        stpcpy(stpcpy(text, text_view(&head)), text_view(&expansion->text));
    program->text = text;
    if (get(contents, "kernel"))
        program->kernel = arena_string(&program->arena, get_string(contents, "kernel"));
    bool ok = text && !head.failed && (program->kernel || !get(contents, "kernel")) &&
              keep_words(program, words);
    text_free(&head);
    json_decref(words);
    return ok;
}

bool program_load(struct program *program, const clroof_launch *launch, const json_t *params,
                  clroof_error *error)
{
    struct options options;
    struct expansion expansion = { 0 };
    *program = (struct program){ 0 };
    bool ok = options_read(&options, launch_contents(launch), error) &&
              include_expand(&expansion, program, launch, &options, error);
    if (ok) {
        define_params(&options, launch, params, text_view(&expansion.text));
        ok = assemble(program, launch, &options, &expansion) || fail_memory(error);
    }
    text_free(&expansion.text);
    options_free(&options);
    return ok;
}

void program_free(struct program *program)
{
    arena_free(&program->arena);
    *program = (struct program){ 0 };
}
