/* A source may ask which device it is built for. clang cannot know the answer, so the device's own
 * compiler is asked about every name that a preprocessor condition tests. */
#include <ctype.h>
#include <string.h>

#include "base/embedded.h"
#include "command/analyze/study.h"

enum { ANSWER_BYTES = 1 << 15 };

static size_t word_length(const char *at)
{
    size_t length = 0;
    while (isalnum((unsigned char)at[length]) || at[length] == '_')
        length++;
    return length;
}

/* Adds the names in the rest of a directive, or only the first. */
static void add_names(json_t *names, const char *at, bool first_only)
{
    for (; *at && *at != '\n' && !starts_with(at, "//"); at++) {
        size_t length = word_length(at);
        if (length && !isdigit((unsigned char)*at))
            json_object_setn_new(names, at, length, json_null());
        if (length && first_only)
            return;
        at += length ? length - 1 : starts_with(at, "\\\n");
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
        if (starts_with(line, "if") || starts_with(line, "elif"))
            add_names(tested, line + word_length(line), false);
        else if (starts_with(line, "define"))
            add_names(own, line + word_length(line), true);
    }
    for (const char *const *word = program->option_words; *word; word++)
        add_names(own, *word + (starts_with(*word, "-D") ? 2 : 0), true);
    json_t *names = json_object(), *value;
    const char *name;
    json_object_foreach (tested, name, value)
        if (!json_object_get(own, name) && !starts_with(name, "cl_khr_") &&
            !starts_with(name, "__has_"))
            put(names, name, json_null());
    json_decref(tested);
    json_decref(own);
    return names;
}

static handle build_question(struct device *device, const struct program *program, json_t *names,
                             clroof_error *error)
{
    struct text source = { 0 };
    const char *name;
    const json_t *value;
    text_printf(&source, "%sconstant char clroof_answer[] = \"\"\n",
                embedded_text("variants/macros.cl"));
    json_object_foreach (names, name, value)
        text_printf(&source, "#ifdef %s\nCLROOF_REPORT(%s)\n#else\nCLROOF_ABSENT\n#endif\n", name,
                    name);
    text_add(&source, ";\nCLROOF_KERNEL(clroof_answer)\n");
    handle built = device_build(device, "macros.cl", text_view(&source), program->options, error);
    text_free(&source);
    return built;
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
            if (!same(json_string_value(definition), name))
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
