#include "launch/program.h"

#include <string.h>

#include "base/text.h"
#include "launch/include.h"
#include "launch/mention.h"
#include "launch/spelling.h"
#include "launch/spirv.h"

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
    JSON_EACH_PAIR (name, values, json_at(launch->contents, "params")) {
        if (json_object_get(json_at(launch->contents, "args"), name) ||
            source_has_parameter(source, name))
            continue;
        g_autofree char *body = spelling_show(launch_param(launch, name));
        put_string(options->macros, name, body);
    }
}

/* A macro joins the other options if every driver will read it alike, else `head` as a line. */
static void place_macros(struct options *options, GString *head, struct arena *arena)
{
    JSON_EACH_PAIR (name, value, options->macros) {
        g_autofree char *body = g_strdup(json_string_value(value));
        if (is_plain(name) && is_plain(body))
            list_printf(arena, &options->others, "-D%s=%s", name, body);
        else
            g_string_append_printf(head, "%s#define %s %s\n\n",
                                   head->len ? "" : "#line 1 \"<options>\"\n", name,
                                   g_strdelimit(body, "\r\n", ' '));
    }
}

static void place_folders(struct options *options, const char *source, struct arena *arena)
{
    LIST_ADD(arena, &options->folders, arena_keep(arena, g_path_get_dirname(source)));
    LIST_EACH (folder, &options->folders) {
        LIST_ADD(arena, &options->others, "-I");
        LIST_ADD(arena, &options->others, *folder);
    }
}

void program_set_options(struct program *program, string_list words)
{
    GString *joined = g_string_new(NULL);
    LIST_EACH (word, &words) {
        *word = arena_keep(&program->arena, g_utf8_make_valid(*word, -1));
        options_quote(*word, joined);
    }
    LIST_ADD(&program->arena, &words, NULL);
    program->option_words = words.items;
    program->options = arena_keep(&program->arena, g_string_free(joined, FALSE));
}

bool program_load(struct program *program, const clroof_launch *launch, clroof_error *error)
{
    *program = (struct program){ 0 };
    if (launch->defect)
        return fail(error, launch->defect->status, "%s", launch->defect->message);
    struct arena *arena = &program->arena;
    g_autoptr(GString) head = g_string_new(NULL);
    g_autoptr(GString) body = g_string_new(NULL);
    struct options options;
    bool ok = options_read(&options, launch->contents, arena, error) &&
              (launch_is_spirv(launch) ? spirv_load(program, launch, error)
                                       : include_expand(body, program, launch, &options, error));
    if (ok && !program->spirv && json_at(launch->contents, "constants"))
        ok = fail(error, CLROOF_INPUT, "only SPIR-V has `constants`; for OpenCL C, use -D");
    if (ok && !program->spirv) {
        define_params(&options, launch, body->str);
        place_macros(&options, head, arena);
    }
    if (ok) {
        if (program->needs_folders)
            place_folders(&options, get_string(launch->contents, "source"), arena);
        program_set_options(program, options.others);
        program->text = arena_keep(arena, g_strconcat(head->str, body->str, NULL));
        program->kernel =
            arena_string(arena, json_string_value(json_at(launch->contents, "kernel")));
    }
    json_decref(options.macros);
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
