#include "run/macros.h"

#include "base/embedded.h"
#include "base/text.h"
#include "launch/mention.h"

enum { ANSWER_BYTES = 1 << 15 };

/* Adds the names in the rest of a directive, or only the first. */
static void add_names(json_t *names, const char *at, bool first_only)
{
    size_t length = strcspn(at, "\n");
    while (length && at[length] && at[length - 1] == '\\')
        length += 1 + strcspn(at + length + 1, "\n");
    g_autofree char *directive = g_strndup(at, length);
    for (const char *rest = directive, *name; (name = next_name(&rest, &length));) {
        json_object_setn_new(names, name, length, json_null());
        if (first_only)
            return;
    }
}

/* clang is told the device's extensions and the user's macros, and gets those right by itself. */
static json_t *names_to_ask(const struct program *program)
{
    json_auto_t *tested = json_object();
    json_auto_t *own = json_pack("{sn}", "defined");
    for (const char *line = program->text; line; line = strchr(line, '\n')) {
        line += strspn(line, " \t\n");
        if (*line != '#')
            continue;
        line += 1 + strspn(line + 1, " \t");
        if (g_str_has_prefix(line, "if") || g_str_has_prefix(line, "elif"))
            add_names(tested, line + name_length(line), false);
        else if (g_str_has_prefix(line, "define"))
            add_names(own, line + name_length(line), true);
    }
    for (const char *const *word = program->option_words; *word; word++)
        add_names(own, *word + (g_str_has_prefix(*word, "-D") ? 2 : 0), true);
    json_t *names = json_object(), *value;
    const char *name;
    json_object_foreach (tested, name, value)
        if (!json_object_get(own, name) && !g_str_has_prefix(name, "cl_khr_") &&
            !g_str_has_prefix(name, "__has_"))
            json_put(names, name, json_null());
    return names;
}

static handle build_question(struct device *device, const struct program *program, json_t *names,
                             clroof_error *error)
{
    g_autoptr(GString) source = g_string_new(embedded_text("variants/macros.cl"));
    const char *name;
    const json_t *value;
    g_string_append(source, "constant char clroof_answer[] = \"\"\n");
    json_object_foreach (names, name, value)
        g_string_append_printf(
            source, "#ifdef %s\nCLROOF_REPORT(%s)\n#else\nCLROOF_ABSENT\n#endif\n", name, name);
    g_string_append(source, ";\nCLROOF_KERNEL(clroof_answer)\n");
    return device_build(device, "macros.cl", source->str, program->options, error);
}

static bool ask(struct device *device, handle question, char *answer, clroof_error *error)
{
    int32_t size = ANSWER_BYTES - 1;
    handle out = device_buffer(device, ANSWER_BYTES, error);
    struct call call = { question,
                         "macros",
                         { 1, { 1 }, { 1 }, { 0 } },
                         (struct call_arg[]){ ARG_OBJECT(out), ARG_VALUE(size) },
                         2 };
    handle bound = out && device_zero(device, out, error) ? device_bind(device, &call, error) : 0;
    bool answered = bound && device_launch(device, bound, 100, error) &&
                    device_read(device, out, 0, answer, ANSWER_BYTES, error);
    device_release(device, bound);
    device_release(device, out);
    return answered;
}

json_t *device_macros(struct device *device, const struct program *program, clroof_error *error)
{
    char answer[ANSWER_BYTES] = "";
    json_auto_t *names = names_to_ask(program);
    json_auto_t *macros = json_object();
    handle question = json_object_size(names) ? build_question(device, program, names, error) : 0;
    if (question && ask(device, question, answer, error)) {
        const char *line = answer, *name;
        const json_t *value;
        json_object_foreach (names, name, value) {
            size_t length = strcspn(line, "\n");
            json_auto_t *definition =
                *line == '=' ? json_stringn(line + 1, length - 1) : json_null();
            /* A macro that takes arguments gives back its own name. */
            if (!text_equal(json_string_value(definition), name))
                json_object_set(macros, name, definition);
            line += length + (line[length] != '\0');
        }
    }
    device_release(device, question);
    /* If the device will not say, the control variant shows whether it mattered. */
    return device_alive(device) ? json_incref(macros) : NULL;
}
