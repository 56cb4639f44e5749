#include "run/macros.h"

#include "base/embedded.h"
#include "base/text.h"

enum { ANSWER_BYTES = 1 << 15 };

static size_t word_length(const char *at)
{
    size_t length = 0;
    while (g_ascii_isalnum(at[length]) || at[length] == '_')
        length++;
    return length;
}

/* Adds the names in the rest of a directive, or only the first. */
static void add_names(json_t *names, const char *at, bool first_only)
{
    for (; *at && *at != '\n' && !g_str_has_prefix(at, "//"); at++) {
        size_t length = word_length(at);
        if (length && !g_ascii_isdigit(*at))
            json_object_setn_new(names, at, length, json_null());
        if (length && first_only)
            return;
        at += length ? length - 1 : g_str_has_prefix(at, "\\\n") ? 1 : 0;
    }
}

/* clang is told the device's extensions and the user's macros, and gets those right by itself. */
static json_t *names_to_ask(const struct program *program)
{
    json_t *tested = json_object(), *own = json_pack("{sn}", "defined");
    for (const char *line = program->text; line; line = strchr(line, '\n')) {
        line += strspn(line, " \t\n");
        if (*line != '#')
            continue;
        line += 1 + strspn(line + 1, " \t");
        if (g_str_has_prefix(line, "if") || g_str_has_prefix(line, "elif"))
            add_names(tested, line + word_length(line), false);
        else if (g_str_has_prefix(line, "define"))
            add_names(own, line + word_length(line), true);
    }
    for (const char *const *word = program->option_words; *word; word++)
        add_names(own, *word + (g_str_has_prefix(*word, "-D") ? 2 : 0), true);
    json_t *names = json_object(), *value;
    const char *name;
    json_object_foreach (tested, name, value)
        if (!json_object_get(own, name) && !g_str_has_prefix(name, "cl_khr_") &&
            !g_str_has_prefix(name, "__has_"))
            put(names, name, json_null());
    json_decref(tested);
    json_decref(own);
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
    json_t *names = names_to_ask(program), *macros = json_object();
    handle question = json_object_size(names) ? build_question(device, program, names, error) : 0;
    if (question && ask(device, question, answer, error)) {
        const char *line = answer, *name;
        const json_t *value;
        json_object_foreach (names, name, value) {
            size_t length = strcspn(line, "\n");
            json_t *definition = *line == '=' ? json_stringn(line + 1, length - 1) : json_null();
            /* A macro that takes arguments gives back its own name. */
            if (!text_equal(json_string_value(definition), name))
                json_object_set(macros, name, definition);
            json_decref(definition);
            line += length + (line[length] != '\0');
        }
    }
    device_release(device, question);
    json_decref(names);
    /* If the device will not say, the control variant shows whether it mattered. */
    if (device_alive(device))
        return macros;
    json_decref(macros);
    return NULL;
}
