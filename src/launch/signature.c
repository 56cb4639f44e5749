#include "launch/signature.h"

#include <string.h>

#include "base/demangle.h"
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
    param->inner = json_at(given, "holder") != NULL;
    param->holder = (size_t)get_integer(given, "holder");
    param->at = (size_t)get_integer(given, "at");
    param->offset = (uint64_t)get_integer(given, "offset");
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
    signature->symbol = json_at(kernel, "symbol")
                            ? arena_string(arena, get_string(kernel, "symbol"))
                            : signature->kernel;
    signature->title = arena_keep(arena, demangle_kernel(signature->symbol));
    for (size_t i = 0; i < COUNT(signature->required_local); i++)
        signature->required_local[i] =
            (uint64_t)get_integer(json_array_get(json_at(kernel, "required_local"), i), "");
    for (size_t i = 0; i < signature->param_count; i++)
        if (!read_param(&params[i], json_array_get(list, i), arena, error))
            return false;
    return true;
}

static const struct param *inner_param(const struct signature *signature, const char *name,
                                       const char *plus)
{
    g_autofree char *own = g_strndup(name, (size_t)(plus - name));
    const struct param *holder = signature_param(signature, own);
    guint64 at;
    if (!holder || !g_ascii_string_to_unsigned(plus + 1, 10, 0, INT_MAX, &at, NULL))
        return NULL;
    for (const struct param *param = holder; param < signature->params + signature->param_count;
         param++)
        if (param->inner && &signature->params[param->holder] == holder && param->at == at)
            return param;
    return NULL;
}

const struct param *signature_param(const struct signature *signature, const char *name)
{
    for (size_t i = 0; i < signature->param_count; i++)
        if (text_equal(signature->params[i].name, name))
            return &signature->params[i];
    if (strchr(name, '+'))
        return inner_param(signature, name, strchr(name, '+'));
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
    g_string_printf(out, "kernel void %s(", signature->title);
    for (size_t i = 0, line_start = 0; i < signature->param_count; i++) {
        g_autofree char *param = show_param(&signature->params[i]);
        bool wrap = i > 0 && out->len - line_start + strlen(param) > 74;
        if (wrap)
            line_start = out->len;
        g_string_append_printf(out, "%s%s", wrap ? ",\n        " : i > 0 ? ", " : "", param);
    }
    return g_string_free(g_string_append_c(out, ')'), FALSE);
}

/* DPC++ makes a second form of each kernel, for ranges that it has rounded up. */
static bool is_rounded(const json_t *kernel)
{
    return strstr(get_string(kernel, "name"), "__pf_kernel_wrapper") ||
           strstr(get_string(kernel, "name"), "RoundedRangeKernel");
}

/* Demangled names, but for those that several kernels would share. For g_strfreev(). */
static char **titles_of(const json_t *kernels)
{
    size_t count = json_array_size(kernels);
    g_auto(GStrv) demangled = g_new0(char *, count + 1);
    char **titles = g_new0(char *, count + 1);
    JSON_EACH_ITEM (i, kernel, kernels)
        demangled[i] = demangle_kernel(get_string(kernel, "name"));
    JSON_EACH_ITEM (i, kernel, kernels) {
        size_t alike = 0;
        JSON_EACH_ITEM (other, rival, kernels)
            alike += other != i && text_equal(demangled[i], demangled[other]) && !is_rounded(rival);
        titles[i] = g_strdup(alike ? get_string(kernel, "name") : demangled[i]);
    }
    return titles;
}

const json_t *signature_choose(const json_t *kernels, const char *wanted, const char *path,
                               clroof_error *error)
{
    size_t count = json_array_size(kernels);
    g_auto(GStrv) titles = titles_of(kernels);
    const char **names = (const char **)titles;
    JSON_EACH_ITEM (i, kernel, kernels)
        if (wanted ? text_equal(wanted, names[i]) || text_equal(wanted, get_string(kernel, "name"))
                   : count == 1)
            return kernel;
    g_autofree char *list = g_strjoinv(", ", titles);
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
