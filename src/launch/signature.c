#include "launch/signature.h"

#include <stdlib.h>

#include "launch/layout.h"

static const char *const kinds[] = {
    [PARAM_VALUE] = "value", [PARAM_GLOBAL] = "global", [PARAM_CONSTANT] = "constant",
    [PARAM_LOCAL] = "local", [PARAM_IMAGE] = "image",   [PARAM_SAMPLER] = "sampler",
};

static bool read_field(struct field *field, const json_t *given, size_t size, struct arena *arena,
                       clroof_error *error)
{
    bool known = builtin_type(get_string(given, "scalar"), field);
    field->name = arena_string(arena, get_string(given, "name"));
    field->offset = (size_t)get_integer(given, "offset");
    field->count = (size_t)get_integer(given, "count");
    if (!field->name)
        return fail_memory(error);
    if (!known || field->offset > size ||
        field->count > (size - field->offset) / scalar_size(field->scalar))
        return fail(error, CLROOF_UNSUPPORTED, "cannot lay out the member `%s`", field->name);
    return true;
}

static bool read_layout(struct param *param, const json_t *given, struct arena *arena,
                        clroof_error *error)
{
    const json_t *list = get(given, "fields");
    struct field builtin;
    if (get_integer(given, "size") <= 0)
        return !builtin_type(param->type, &builtin) ||
               layout_of(&param->layout, builtin, arena, error);
    struct field *fields = arena_array(arena, json_array_size(list), sizeof *fields);
    if (!fields)
        return fail_memory(error);
    param->layout =
        (struct layout){ (size_t)get_integer(given, "size"), fields, json_array_size(list) };
    for (size_t i = 0; i < param->layout.field_count; i++)
        if (!read_field(&fields[i], json_array_get(list, i), param->layout.size, arena, error))
            return false;
    return true;
}

static bool read_param(struct param *param, const json_t *given, struct arena *arena,
                       clroof_error *error)
{
    param->name = arena_string(arena, get_string(given, "name"));
    param->type = arena_string(arena, get_string(given, "type"));
    if (!param->name || !param->type)
        return fail_memory(error);
    size_t kind = 0;
    while (kind < COUNT(kinds) && !same(kinds[kind], get_string(given, "kind")))
        kind++;
    if (kind == COUNT(kinds))
        return fail(error, CLROOF_UNSUPPORTED, "cannot pass a parameter such as `%s %s`",
                    param->type, param->name);
    param->kind = (enum param_kind)kind;
    param->read_only = get_flag(given, "read_only");
    return read_layout(param, get(given, "layout"), arena, error);
}

bool signature_read(struct signature *signature, const json_t *kernel, struct arena *arena,
                    clroof_error *error)
{
    const json_t *list = get(kernel, "params");
    struct param *params = arena_array(arena, json_array_size(list), sizeof *params);
    *signature = (struct signature){ .kernel = arena_string(arena, get_string(kernel, "name")),
                                     .params = params,
                                     .param_count = json_array_size(list) };
    if (!params || !signature->kernel)
        return fail_memory(error);
    for (size_t i = 0; i < COUNT(signature->required_local); i++)
        signature->required_local[i] =
            (uint64_t)get_integer(json_array_get(get(kernel, "required_local"), i), "");
    for (size_t i = 0; i < signature->param_count; i++)
        if (!read_param(&params[i], json_array_get(list, i), arena, error))
            return false;
    return true;
}

static void show_param(const struct param *param, struct text *out)
{
    if (param->kind == PARAM_GLOBAL || param->kind == PARAM_CONSTANT || param->kind == PARAM_LOCAL)
        text_printf(out, "%s %s%s *%s", kinds[param->kind],
                    param->read_only && param->kind != PARAM_CONSTANT ? "const " : "", param->type,
                    param->name);
    else
        text_printf(out, "%s %s", param->type, param->name);
}

void signature_show(const struct signature *signature, struct text *out)
{
    size_t line_start = out->length;
    text_printf(out, "kernel void %s(", signature->kernel);
    for (size_t i = 0; i < signature->param_count; i++) {
        struct text param = { 0 };
        show_param(&signature->params[i], &param);
        bool wrap = i > 0 && out->length - line_start + param.length > 74;
        if (wrap)
            line_start = out->length;
        text_printf(out, "%s%s", wrap ? ",\n        " : i > 0 ? ", " : "", text_view(&param));
        text_free(&param);
    }
    text_add(out, ")");
}

static void explain_choice(const char *const *names, size_t count, const char *wanted,
                           const char *path, clroof_error *error)
{
    struct text list = { 0 };
    for (size_t i = 0; i < count; i++)
        text_printf(&list, "%s%s", i ? ", " : "", names[i]);
    const char *near = wanted ? nearest_word(wanted, names, count) : NULL;
    if (count == 0)
        error_set(error, CLROOF_INPUT, "%s has no kernel; does it need a -D option?", path);
    else if (!wanted)
        error_set(error, CLROOF_INPUT, "%s has %zu kernels; choose one with -k: %s", path, count,
                  text_view(&list));
    else
        error_set(error, CLROOF_INPUT, "%s has no kernel `%s`%s%s%s It has: %s", path, wanted,
                  near ? "; did you mean `" : "", near ? near : "", near ? "`?" : ".",
                  text_view(&list));
    text_free(&list);
}

const json_t *signature_choose(const json_t *kernels, const char *wanted, const char *path,
                               clroof_error *error)
{
    size_t count = json_array_size(kernels);
    const char **names = calloc(count + 1, sizeof *names);
    const json_t *found = NULL;
    if (!names) {
        fail_memory(error);
        return NULL;
    }
    for (size_t i = 0; i < count; i++) {
        names[i] = get_string(json_array_get(kernels, i), "name");
        if (wanted ? same(wanted, names[i]) : count == 1)
            found = json_array_get(kernels, i);
    }
    if (!found)
        explain_choice(names, count, wanted, path, error);
    free(names);
    return found;
}
