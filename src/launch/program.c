#include "launch/program.h"

#include <string.h>

#include "base/text.h"
#include "launch/include.h"
#include "launch/mention.h"
#include "launch/spelling.h"

/* Drivers disagree on quoting, so only these characters are trusted to their options. */
static bool is_plain(const char *word)
{
    for (const char *at = word; *at; at++)
        if (!g_ascii_isalnum(*at) && !strchr("_.+-/", *at))
            return false;
    return *word != '\0';
}

static void define_params(struct options *options, const clroof_launch *launch, const char *source)
{
    const char *name;
    json_t *values;
    json_object_foreach (json_at(launch->contents, "params"), name, values) {
        if (json_object_get(json_at(launch->contents, "args"), name) ||
            source_has_parameter(source, name))
            continue;
        g_autofree char *body = spelling_show(launch_param(launch, name));
        put_string(options->macros, name, body);
    }
}

/* A macro joins the other options if every driver will read it alike, else `head` as a line. */
static void place_macros(struct options *options, GString *head)
{
    const char *name;
    json_t *value;
    json_object_foreach (options->macros, name, value) {
        g_autofree char *body = g_strdup(json_string_value(value));
        if (is_plain(name) && is_plain(body))
            g_ptr_array_add(options->others, g_strdup_printf("-D%s=%s", name, body));
        else
            g_string_append_printf(head, "%s#define %s %s\n\n",
                                   head->len ? "" : "#line 1 \"<options>\"\n", name,
                                   g_strdelimit(body, "\r\n", ' '));
    }
}

static void place_folders(struct options *options, const char *source)
{
    g_ptr_array_add(options->folders, g_path_get_dirname(source));
    for (size_t i = 0; i < options->folders->len; i++) {
        g_ptr_array_add(options->others, g_strdup("-I"));
        g_ptr_array_add(options->others, g_strdup(options->folders->pdata[i]));
    }
}

static void keep_words(struct program *program, const GPtrArray *words)
{
    const char **kept = arena_array(&program->arena, words->len + 1, sizeof *kept);
    GString *joined = g_string_new(NULL);
    for (size_t i = 0; i < words->len; i++) {
        kept[i] = arena_keep(&program->arena, g_utf8_make_valid(words->pdata[i], -1));
        options_quote(kept[i], joined);
    }
    program->option_words = kept;
    program->options = arena_keep(&program->arena, g_string_free(joined, FALSE));
}

bool program_load(struct program *program, const clroof_launch *launch, clroof_error *error)
{
    const json_t *contents = launch->contents;
    g_autoptr(GString) head = g_string_new(NULL);
    g_autoptr(GString) body = g_string_new(NULL);
    struct expansion expansion = { .text = body };
    struct options options;
    *program = (struct program){ 0 };
    bool ok = options_read(&options, contents, error) &&
              include_expand(&expansion, program, launch, &options, error);
    if (ok) {
        define_params(&options, launch, body->str);
        place_macros(&options, head);
        if (expansion.needs_folders)
            place_folders(&options, get_string(contents, "source"));
        keep_words(program, options.others);
        program->text = arena_keep(&program->arena, g_strconcat(head->str, body->str, NULL));
        program->kernel =
            arena_string(&program->arena, json_string_value(json_at(contents, "kernel")));
    }
    options_free(&options);
    return ok;
}

void program_free(struct program *program)
{
    arena_free(&program->arena);
    *program = (struct program){ 0 };
}

/* Pasted tokens and headers left to the driver can use a name without spelling it,
 * and the driver's own header reads some. */
bool program_sees(const struct program *program, const char *name)
{
    for (const char *const *word = program->option_words; *word; word++)
        if (text_mentions(*word + strcspn(*word, "="), name))
            return true;
    return text_mentions(program->text, name) || strstr(program->text, "##") ||
           strstr(program->text, "#include") || strstr(program->options, "-include") ||
           *name == '_' || g_str_has_prefix(name, "cl_");
}

char *program_shared_options(const struct program *program, const clroof_launch *launch)
{
    GString *options = g_string_new(NULL);
    for (const char *const *word = program->option_words; *word; word++) {
        const char *macro = g_str_has_prefix(*word, "-D") ? *word + 2 : "";
        g_autofree char *name = g_strndup(macro, name_length(macro));
        if (!launch_param(launch, name) || program_sees(program, name))
            options_quote(*word, options);
    }
    options_quote(DESCRIBING_OPTION, options);
    return g_string_free(options, FALSE);
}
