#include "report/describe.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/file.h"

bool has_failed(const json_t *kernel)
{
    const char *status = get_string(kernel, "status");
    return *status && !same(status, "ok");
}

const struct bound *bound_of(const json_t *kernel)
{
    static const struct bound bounds[] = {
        { "memory", "memory", "Bound by global memory", "memory", 0 },
        { "compute", "compute", "Bound by arithmetic", "compute", 1 },
        { "local-memory", "local memory", "Bound by local memory", "local", 3 },
        { "latency", "latency", "Bound by latency", "latency", 4 },
        { "balanced", "balanced", "Bound by memory and arithmetic alike", "balanced", 5 },
        { "launch", "launch", "Bound by launch overhead", "launch", 6 },
    };
    static const struct bound failures[] = {
        { "compile", "build failed", "The kernel did not build", "bad", 7 },
        { "timeout", "timed out", "The kernel did not end in time", "bad", 7 },
        { "wrong-output", "wrong output", "The kernel's output is wrong", "bad", 7 },
        { "runtime", "failed", "The kernel failed", "bad", 7 },
    };
    static const struct bound unknown = { "unknown", "", "The bound is unknown", "plain", 7 };
    if (has_failed(kernel)) {
        size_t i = 0;
        while (i + 1 < COUNT(failures) && !same(failures[i].key, get_string(kernel, "status")))
            i++;
        return &failures[i];
    }
    for (size_t i = 0; i < COUNT(bounds); i++)
        if (same(bounds[i].key, get_string(kernel, "verdict.bound")))
            return &bounds[i];
    return &unknown;
}

const json_t *analysis_of(const json_t *kernel)
{
    const json_t *main_launch = get(kernel, "main");
    return json_is_object(main_launch) ? main_launch : kernel;
}

bool is_analysed(const json_t *kernel)
{
    const json_t *analysis = analysis_of(kernel);
    return json_array_size(get(analysis, "lines")) || json_array_size(get(kernel, "findings")) ||
           json_array_size(get(kernel, "notes")) || *get_string(kernel, "error") ||
           isfinite(get_number(analysis, "roofline.rate"));
}

double sum_of(const json_t *object, const char *paths)
{
    double sum = NAN;
    while (*paths) {
        char path[64];
        size_t length = strcspn(paths, " ");
        snprintf(path, sizeof path, "%.*s", (int)length, paths);
        double value = get_number(object, path);
        sum = isnan(value) ? sum : isnan(sum) ? value : sum + value;
        paths += length + (paths[length] == ' ');
    }
    return sum;
}

double largest_of(const json_t *list, const char *path)
{
    double largest = 0;
    size_t i;
    const json_t *item;
    json_array_foreach (list, i, item)
        largest = fmax(largest, sum_of(item, path));
    return largest;
}

const char *rate_unit(const json_t *kernel)
{
    return starts_with(get_string(kernel, "roofline.kind"), "int") ? "IOP/s" : "FLOP/s";
}

struct shown show_times(double ratio)
{
    struct shown shown = show_number(ratio);
    if (isfinite(ratio))
        snprintf(shown.s, sizeof shown.s, "%.30s×", show_number(ratio).s);
    return shown;
}

const char *value_words(struct page *page, const json_t *value)
{
    if (json_is_integer(value))
        return say(page, "%lld", (long long)json_integer_value(value));
    if (json_is_boolean(value))
        return json_is_true(value) ? "true" : "false";
    if (!json_is_real(value))
        return get_string(value, "");
    /* Jansson writes a point whatever the locale. */
    char digits[40] = "";
    json_dumpb(value, digits, sizeof digits - 1, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    return say(page, "%.*s", (int)strlen(digits) - (ends_with(digits, ".0") ? 2 : 0), digits);
}

const char *list_words(struct page *page, const json_t *list, const char *gap)
{
    struct text words = { 0 };
    size_t i;
    const json_t *item;
    json_array_foreach (list, i, item)
        text_printf(&words, "%s%s", i ? gap : "", value_words(page, item));
    return say_text(page, &words);
}

const char *params_words(struct page *page, const json_t *params)
{
    struct text words = { 0 };
    const char *name;
    const json_t *value;
    json_object_foreach ((json_t *)params, name, value)
        text_printf(&words, "%s%s=%s", words.length ? ", " : "", name, value_words(page, value));
    return say_text(page, &words);
}

const char *kernel_label(struct page *page, const json_t *kernel)
{
    const char *name = get_string(kernel, "name");
    return joined(page, *name ? name : "kernel", " ", params_words(page, get(kernel, "params")));
}

const char *shape_words(struct page *page, const json_t *launch)
{
    return joined(page, around(page, "", list_words(page, get(launch, "global"), "×"), " items"),
                  " in groups of ", list_words(page, get(launch, "local"), "×"));
}

const char *place_words(struct page *page, const json_t *place)
{
    long long line = get_integer(place, "line"), column = get_integer(place, "column");
    if (line <= 0)
        return "";
    const char *file = path_name(get_string(place, "file"));
    return say(page, "%s%s%lld%s", file, *file ? ":" : "line ", line,
               column > 0 ? say(page, ":%lld", column) : "");
}

const char *counted(struct page *page, double count, const char *one, const char *many)
{
    return isfinite(count) ? say(page, "%.0f %s", count, count == 1 ? one : many) : "";
}

const char *level_words(const json_t *level)
{
    static const char *const names[][2] = { { "dram", "DRAM" },
                                            { "cache", "Cache" },
                                            { "requested", "With rereads" },
                                            { "local", "Local memory" } };
    if (*get_string(level, "cache"))
        return get_string(level, "cache");
    for (size_t i = 0; i < COUNT(names); i++)
        if (same(names[i][0], get_string(level, "name")))
            return names[i][1];
    return get_string(level, "name");
}

const char *cache_name(struct page *page, const json_t *caches, size_t index)
{
    const char *name = get_string(json_array_get(caches, index), "name");
    return *name ? name : say(page, "L%zu", index + 1);
}

const char *roof_name(struct page *page, const json_t *root)
{
    if (!get_flag(root, "roof.projected"))
        return get_string(root, "device.name");
    return say(page, "%s, projected from %s", get_string(root, "roof.device"),
               get_string(root, "device.name"));
}
