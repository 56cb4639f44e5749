#include "launch/program.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "launch/include.h"
#include "launch/mention.h"
#include "launch/scope.h"
#include "launch/spelling.h"
#include "launch/spirv.h"

#define OPTIONS_MARK "#line 1 \"<options>\"\n"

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

static void define_if_used(struct options *options, const char *source, const char *stem,
                           size_t axis, uint64_t value)
{
    g_autofree char *name = g_strdup_printf("%s_%c", stem, "xyz"[axis]);
    g_autofree char *body = g_strdup_printf("%" PRIu64, value);
    if (!json_object_get(options->macros, name) && text_mentions(source, name) &&
        !source_has_parameter(source, name))
        put_string(options->macros, name, body);
}

/* 1 beyond the launch's dimensions, and 0 for a size that the plan will refuse. */
static uint64_t size_along(struct scope *scope, const char *key, size_t axis)
{
    const json_t *sizes = json_at(scope->contents, key), *given = json_array_get(sizes, axis);
    uint64_t size = 1;
    return sizes && (!given || scope_size(scope, given, 1, &size)) ? size : 0;
}

static void define_tuner_sizes(struct options *options, const clroof_launch *launch,
                               const char *source, struct arena *arena)
{
    if (!json_object_get(options->macros, TUNER_MACRO))
        return;
    struct scope scope;
    clroof_error ignored;
    bool open = scope_open(&scope, launch, NULL, arena, &ignored);
    for (size_t axis = 0; open && axis < 3; axis++) {
        uint64_t global = size_along(&scope, "global", axis),
                 local = size_along(&scope, "local", axis);
        if (!global || !local)
            continue;
        define_if_used(options, source, "block_size", axis, local);
        define_if_used(options, source, "grid_size", axis, (global + local - 1) / local);
    }
    scope_close(&scope);
}

/* A macro joins the other options if every driver will read it alike, else `head` as a line. */
static void place_macros(struct options *options, GString *head, struct arena *arena)
{
    JSON_EACH_PAIR (name, value, options->macros) {
        g_autofree char *body = g_strdup(json_string_value(value));
        if (is_plain(name) && is_plain(body))
            list_printf(arena, &options->others, "-D%s=%s", name, body);
        else
            g_string_append_printf(head, "%s#define %s %s\n\n", head->len ? "" : OPTIONS_MARK, name,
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
        define_tuner_sizes(&options, launch, body->str, arena);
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

static bool tests_given_macro(const struct program *program, const char *condition)
{
    size_t length;
    for (const char *name; (name = next_name(&condition, &length));) {
        g_autofree char *option = g_strdup_printf("-D%.*s=", (int)length, name);
        if (strstr(program->options, option))
            return true;
    }
    return false;
}

/* A definition under a condition on any of the launch's macros, or after an #undef, is meant. */
bool program_overrides(const struct program *program, const char *name)
{
    g_autoptr(GString) code = g_string_new(NULL);
    /* Macros that stand at the head of the text could not be told from the source's own. */
    bool headed = g_str_has_prefix(program->text, OPTIONS_MARK);
    struct lines lines = { .end = headed ? "" : program->text, .code = code };
    int depth = 0, shielded_at = 0;
    while (lines_next(&lines)) {
        depth += g_str_has_prefix(lines.directive, "if");
        if (!shielded_at && has_word("if ifdef ifndef elif", lines.directive) &&
            tests_given_macro(program, lines.rest))
            shielded_at = depth;
        if (text_equal(lines.directive, "endif") && depth-- == shielded_at)
            shielded_at = 0;
        if (!shielded_at && has_word("define undef", lines.directive) &&
            name_length(lines.rest) == strlen(name) && g_str_has_prefix(lines.rest, name))
            return text_equal(lines.directive, "define");
    }
    return false;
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
