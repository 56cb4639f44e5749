#include "launch/t1.h"

#include <math.h>
#include <string.h>

#include "base/path.h"
#include "base/text.h"
#include "launch/options.h"
#include "launch/python.h"
#include "launch/refusal.h"
#include "launch/spelling.h"

struct t1 {
    const json_t *root, *kernel;
    const char *path;
    json_t *launch;
    json_t *lists; /* each parameter's values, and ProblemSize */
    clroof_error *error;
};

/* A number passes as it is. `what` names it if it is missing. */
static json_t *expression(const struct t1 *t1, const json_t *given, const char *what)
{
    if (json_is_string(given))
        return python_expression(json_string_value(given), t1->lists, t1->error);
    if (json_is_boolean(given))
        return json_integer(json_is_true(given));
    if (json_is_number(given))
        return json_copy((json_t *)given);
    error_set(t1->error, CLROOF_INPUT, "%s must be a number or an expression", what);
    return NULL;
}

static bool put_expression(const struct t1 *t1, json_t *object, const char *key,
                           const json_t *source, const char *what)
{
    return json_object_set_new(object, key, expression(t1, json_at(source, what), what)) == 0;
}

static bool read_parameter(const struct t1 *t1, const json_t *parameter)
{
    const char *name = get_string(parameter, "Name");
    json_t *given = json_at(parameter, "Values");
    json_t *values = json_is_array(given) ? json_deep_copy(given)
                                          : python_list(get_string(given, ""), t1->error);
    if (!values)
        return refuse(t1->error, "the Values of `%s`: %s", name, t1->error->message);
    JSON_EACH_ITEM (i, value, values) {
        double real = json_real_value(value);
        if (json_is_real(value) && real == floor(real) && fabs(real) < 0x1p63 &&
            !text_equal(get_string(parameter, "Type"), "float"))
            json_array_set_new(values, i, json_integer((json_int_t)real));
    }
    json_object_set(t1->lists, name, values);
    json_put(put_object(t1->launch, "params"), name, values);
    return true;
}

static bool read_space(const struct t1 *t1)
{
    json_t *problem = json_at(t1->kernel, "ProblemSize");
    JSON_EACH_ITEM (i, item, json_at(t1->root, "ConfigurationSpace.TuningParameters"))
        if (!read_parameter(t1, item))
            return false;
    if (problem)
        json_put(t1->lists, "ProblemSize", spelling_list(problem));
    JSON_EACH_ITEM (i, item, json_at(t1->root, "ConfigurationSpace.Conditions")) {
        json_t *condition = expression(t1, json_at(item, "Expression"), "a condition's Expression");
        if (json_array_append_new(put_list(t1->launch, "where"), condition) != 0)
            return false;
    }
    return true;
}

/* Kernel Tuner takes a block size that is not a parameter to be 1 beyond the first dimension. */
static void add_term(GString *out, const struct t1 *t1, const json_t *term)
{
    const char *text = get_string(term, "");
    if (json_is_number(term))
        g_string_append_printf(out, "%.0f", json_number_value(term));
    else if (!term || (has_word("block_size_y block_size_z", text) && !json_at(t1->lists, text)))
        g_string_append(out, "1");
    else
        g_string_append_printf(out, "(%s)", text);
}

/* Kernel Tuner's files give the grid by ProblemSize, and it ignores their GlobalSize. */
static void add_global(GString *out, const struct t1 *t1, size_t axis, const char *local)
{
    static const char *const divisors[] = { "GridDivX", "GridDivY", "GridDivZ" };
    static const char *const sizes[] = { "GlobalSize.X", "GlobalSize.Y", "GlobalSize.Z" };
    const json_t *list = json_at(t1->kernel, divisors[axis]),
                 *problem = json_at(t1->lists, "ProblemSize");
    if (!problem) {
        add_term(out, t1, json_at(t1->kernel, sizes[axis]));
        if (has_word("CUDA Vulkan", get_string(t1->kernel, "GlobalSizeType")))
            g_string_append_printf(out, " * %s", local);
        return;
    }
    g_string_append(out, "ceil(");
    add_term(out, t1, json_array_get(problem, axis));
    g_string_append_printf(out, " / (%s", json_array_size(list) ? "1" : local);
    for (size_t i = 0; i < json_array_size(list); i++) {
        g_string_append(out, " * ");
        add_term(out, t1, json_array_get(list, i));
    }
    g_string_append_printf(out, ")) * %s", local);
}

static bool add_size(const struct t1 *t1, const char *key, const char *text)
{
    json_t *size = python_expression(text, t1->lists, t1->error);
    return json_array_append_new(put_list(t1->launch, key), size) == 0;
}

static bool read_sizes(const struct t1 *t1)
{
    static const char *const sizes[] = { "LocalSize.X", "LocalSize.Y", "LocalSize.Z" };
    if (!json_at(t1->kernel, sizes[0]) ||
        !(json_at(t1->kernel, "GlobalSize.X") || json_at(t1->kernel, "ProblemSize")))
        return refuse(t1->error, "GlobalSize and LocalSize each need an X");
    for (size_t axis = 0; axis < COUNT(sizes); axis++) {
        g_autoptr(GString) local = g_string_new(NULL);
        g_autoptr(GString) global = g_string_new(NULL);
        add_term(local, t1, json_at(t1->kernel, sizes[axis]));
        add_global(global, t1, axis, local->str);
        if (!add_size(t1, "local", local->str) || !add_size(t1, "global", global->str))
            return false;
    }
    return true;
}

/* "uint16" is a ushort in T1, and a vector in OpenCL. */
static const char *opencl_type(const char *type)
{
    static const char *const names[][2] = {
        { "bool", "uchar" },  { "int8", "char" },     { "uint8", "uchar" },
        { "int16", "short" }, { "uint16", "ushort" }, { "int32", "int" },
        { "uint32", "uint" }, { "int64", "long" },    { "uint64", "ulong" },
    };
    for (size_t i = 0; i < COUNT(names); i++)
        if (text_equal(names[i][0], type))
            return names[i][1];
    return type;
}

static bool read_fill(const struct t1 *t1, const json_t *given, json_t *out)
{
    const char *kind = get_string(given, "FillType");
    if (text_equal(kind, "Constant"))
        return put_expression(t1, out, "fill", given, "FillValue");
    if (text_equal(kind, "Generator"))
        return put_expression(t1, out, "fill", given, "DataSource");
    if (text_equal(kind, "BinaryRaw"))
        put_string(out, "file", get_string(given, "DataSource"));
    else if (text_equal(kind, "Random") && get_number(given, "FillValue") > 0)
        json_put(out, "range", json_pack("[iO]", 0, json_at(given, "FillValue")));
    else if (*kind && !text_equal(kind, "Random"))
        return refuse(t1->error,
                      "the FillType `%s` is not supported; use Constant, Random, Generator or "
                      "BinaryRaw",
                      kind);
    return true;
}

static bool read_argument(const struct t1 *t1, const json_t *given, json_t *args)
{
    const char *memory = get_string(given, "MemoryType"), *type = get_string(given, "Type");
    if (text_equal(type, "custom") || !has_word("Scalar Vector Local", memory))
        return refuse(t1->error, "a `%s` of Type `%s` is not supported", memory, type);
    if (text_equal(memory, "Scalar"))
        return !json_array_append_new(args,
                                      expression(t1, json_at(given, "FillValue"), "FillValue"));
    json_t *out = append_object(args);
    put_string(out, "type", opencl_type(type));
    return put_expression(t1, out, "count", given, "Size") &&
           (text_equal(memory, "Local") || read_fill(t1, given, out));
}

static bool read_reference(const struct t1 *t1, const json_t *given, json_t *sweep)
{
    const json_t *arguments = json_at(t1->kernel, "Arguments");
    const char *target = get_string(given, "TargetName");
    const char *method = get_string(given, "ValidationMethod");
    size_t index = 0;
    while (index < json_array_size(arguments) &&
           !text_equal(get_string(json_array_get(arguments, index), "Name"), target))
        index++;
    if (index == json_array_size(arguments))
        return refuse(t1->error, "no argument is named `%s`", target);
    if (*method && !has_word("SideBySideComparison SideBySideRelativeComparison", method))
        return refuse(t1->error,
                      "the ValidationMethod `%s` is not supported; use SideBySideComparison or "
                      "SideBySideRelativeComparison",
                      method);
    const char *key = strstr(method, "Relative") ? "rtol" : "atol";
    double threshold = get_number(given, "ValidationThreshold");
    if (threshold > 0)
        put_number(sweep, key, fmin(threshold, get_number(sweep, key)));
    g_autofree char *name = g_strdup_printf("arg%zu", index);
    json_t *out = put_object(put_object(sweep, "expect"), name);
    put_string(out, "type", opencl_type(get_string(json_array_get(arguments, index), "Type")));
    return read_fill(t1, given, out);
}

static bool read_arguments(const struct t1 *t1)
{
    JSON_EACH_ITEM (i, item, json_at(t1->kernel, "Arguments"))
        if (!read_argument(t1, item, put_list(t1->launch, "args")))
            return refuse(t1->error, "argument %zu: %s", i + 1, t1->error->message);
    JSON_EACH_ITEM (i, item, json_at(t1->kernel, "ReferenceArguments"))
        if (!read_reference(t1, item, put_object(t1->launch, "sweep")))
            return refuse(t1->error, "reference %zu: %s", i + 1, t1->error->message);
    return true;
}

static bool read_search(const struct t1 *t1)
{
    json_t *sweep = put_object(t1->launch, "sweep");
    const char *name = get_string(t1->root, "Search.Name");
    const char *search = !*name || has_word("Deterministic brute_force", name)            ? "all"
                         : has_word("Random random_sample", name)                         ? "random"
                         : has_word("mls greedy_mls greedy_ils ordered_greedy_mls", name) ? "local"
                                                                                          : NULL;
    if (!search)
        return refuse(t1->error,
                      "the Search `%s` is not supported; use Deterministic, Random or greedy_ils",
                      name);
    put_string(sweep, "search", search);
    put_string(sweep, "problem", "none");
    if (!json_at(t1->root, "Budget.0"))
        put_number(sweep, "fraction", 1);
    JSON_EACH_ITEM (i, budget, json_at(t1->root, "Budget")) {
        const char *type = get_string(budget, "Type");
        const char *key = text_equal(type, "TuningDuration")          ? "time_limit_s"
                          : text_equal(type, "ConfigurationCount")    ? "limit"
                          : text_equal(type, "ConfigurationFraction") ? "fraction"
                                                                      : NULL;
        if (!key)
            return refuse(t1->error, "there is no Budget of Type `%s`", type);
        put_number(sweep, key, get_number(budget, "BudgetValue"));
    }
    return true;
}

/* Kernel Tuner also looks in the folder above. */
static json_t *source_path(const struct t1 *t1, const char *file)
{
    g_autofree char *folder = g_path_get_dirname(t1->path);
    g_autofree char *above = path_join("..", file);
    return json_text(!path_exists_in(folder, file) && path_exists_in(folder, above) ? above : file);
}

static bool read_program(const struct t1 *t1)
{
    const char *language = get_string(t1->kernel, "Language");
    const char *file = get_string(t1->kernel, "KernelFile");
    if (!text_equal(language, "OpenCL"))
        return refuse(t1->error, "the Language is `%s`, and clroof runs only OpenCL", language);
    if (json_at(t1->kernel, "SimulationInput"))
        return refuse(t1->error,
                      "SimulationInput is not supported; leave it out to run on a device");
    if (!*file)
        return refuse(t1->error, "there is no KernelFile");
    json_put(t1->launch, "source", source_path(t1, file));
    json_object_set(t1->launch, "kernel", json_at(t1->kernel, "KernelName"));
    g_autoptr(GString) options = g_string_new(NULL);
    JSON_EACH_ITEM (i, option, json_at(t1->kernel, "CompilerOptions"))
        g_string_append_printf(options, "%s%s", i ? " " : "", get_string(option, ""));
    put_string(t1->launch, "options", options->str);
    /* KTT's files have no ProblemSize, and its kernels expect none of Kernel Tuner's macros. */
    if (json_at(t1->kernel, "ProblemSize"))
        put_integer(put_object(t1->launch, "define"), TUNER_MACRO, 1);
    return true;
}

json_t *t1_to_launch(const json_t *t1, const char *path, clroof_error *error)
{
    json_auto_t *launch = json_object(), *lists = json_object();
    struct t1 file = { t1, json_at(t1, "KernelSpecification"), path, launch, lists, error };
    if (read_program(&file) && read_space(&file) && read_sizes(&file) && read_arguments(&file) &&
        read_search(&file))
        return json_incref(launch);
    error_set(error, CLROOF_INPUT, "%s, a T1 file: %s", path, error->message);
    return NULL;
}
