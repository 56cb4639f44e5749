#include "launch/signature.h"

#include <string.h>

#include "base/text.h"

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
    if (!known || field->offset > size ||
        field->count > (size - field->offset) / scalar_size(field->scalar))
        return fail(error, CLROOF_UNSUPPORTED, "cannot lay out the member `%s`", field->name);
    return true;
}

static bool read_layout(struct param *param, const json_t *given, struct arena *arena,
                        clroof_error *error)
{
    const json_t *list = json_at(given, "fields");
    struct field builtin;
    if (get_integer(given, "size") <= 0) {
        if (builtin_type(param->type, &builtin))
            param->layout = layout_of(builtin, arena);
        return true;
    }
    struct field *fields = arena_array(arena, json_array_size(list), sizeof *fields);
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
    size_t kind = 0;
    while (kind < COUNT(kinds) && !text_equal(kinds[kind], get_string(given, "kind")))
        kind++;
    if (kind == COUNT(kinds))
        return fail(error, CLROOF_UNSUPPORTED, "cannot pass a parameter such as `%s %s`",
                    param->type, param->name);
    param->kind = (enum param_kind)kind;
    param->read_only = get_flag(given, "read_only");
    return read_layout(param, json_at(given, "layout"), arena, error);
}

bool signature_read(struct signature *signature, const json_t *kernel, struct arena *arena,
                    clroof_error *error)
{
    const json_t *list = json_at(kernel, "params");
    struct param *params = arena_array(arena, json_array_size(list), sizeof *params);
    *signature = (struct signature){ .kernel = arena_string(arena, get_string(kernel, "name")),
                                     .params = params,
                                     .param_count = json_array_size(list) };
    for (size_t i = 0; i < COUNT(signature->required_local); i++)
        signature->required_local[i] =
            (uint64_t)get_integer(json_array_get(json_at(kernel, "required_local"), i), "");
    for (size_t i = 0; i < signature->param_count; i++)
        if (!read_param(&params[i], json_array_get(list, i), arena, error))
            return false;
    return true;
}

const struct param *signature_param(const struct signature *signature, const char *name)
{
    for (size_t i = 0; i < signature->param_count; i++)
        if (text_equal(signature->params[i].name, name))
            return &signature->params[i];
    guint64 position;
    bool counts = g_str_has_prefix(name, "arg") &&
                  g_ascii_string_to_unsigned(name + strlen("arg"), 10, 0, INT_MAX, &position, NULL);
    return counts && position < signature->param_count ? &signature->params[position] : NULL;
}

static char *show_param(const struct param *param)
{
    if (param->kind != PARAM_GLOBAL && param->kind != PARAM_CONSTANT && param->kind != PARAM_LOCAL)
        return g_strdup_printf("%s %s", param->type, param->name);
    bool is_const = param->read_only && param->kind != PARAM_CONSTANT;
    return g_strdup_printf("%s %s%s *%s", kinds[param->kind], is_const ? "const " : "", param->type,
                           param->name);
}

char *signature_show(const struct signature *signature)
{
    GString *out = g_string_new(NULL);
    g_string_printf(out, "kernel void %s(", signature->kernel);
    for (size_t i = 0, line_start = 0; i < signature->param_count; i++) {
        g_autofree char *param = show_param(&signature->params[i]);
        bool wrap = i > 0 && out->len - line_start + strlen(param) > 74;
        if (wrap)
            line_start = out->len;
        g_string_append_printf(out, "%s%s", wrap ? ",\n        " : i > 0 ? ", " : "", param);
    }
    return g_string_free(g_string_append_c(out, ')'), FALSE);
}

const json_t *signature_choose(const json_t *kernels, const char *wanted, const char *path,
                               clroof_error *error)
{
    size_t count = json_array_size(kernels);
    g_autofree const char **names = g_new0(const char *, count + 1);
    for (size_t i = 0; i < count; i++) {
        names[i] = get_string(json_array_get(kernels, i), "name");
        if (wanted ? text_equal(wanted, names[i]) : count == 1)
            return json_array_get(kernels, i);
    }
    g_autofree char *list = g_strjoinv(", ", (char **)names);
    const char *near = wanted ? nearest_word(wanted, names, count) : NULL;
    if (count == 0)
        error_set(error, CLROOF_INPUT, "%s has no kernel; does it need a -D option?", path);
    else if (!wanted)
        error_set(error, CLROOF_INPUT, "%s has %zu kernels; choose one with -k: %s", path, count,
                  list);
    else if (near)
        error_set(error, CLROOF_INPUT, "%s has no kernel `%s`; did you mean `%s`? It has: %s", path,
                  wanted, near, list);
    else
        error_set(error, CLROOF_INPUT, "%s has no kernel `%s`. It has: %s", path, wanted, list);
    return NULL;
}
