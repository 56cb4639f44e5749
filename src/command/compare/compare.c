/* Pairing the kernels of two results. */
#include "clroof/compare.h"

#include "base/error.h"
#include "base/text.h"
#include "command/compare/judge.h"
#include "model/contrast.h"
#include "result/result.h"

#include <stdlib.h>

static void note(json_t *root, const char *sentence)
{
    size_t i;
    json_t *known;
    json_array_foreach (get(root, "notes"), i, known)
        if (same(json_string_value(known), sentence))
            return;
    json_array_append_new(get(root, "notes"), json_text(sentence));
}

static bool differ_at(const json_t *a, const json_t *b, const char *path)
{
    return get(a, path) && get(b, path) && !json_equal(get(a, path), get(b, path));
}

/* Kernels with one key are paired in order. */
static char *key_of(const json_t *kernel)
{
    const json_t *params = get(kernel, "params");
    char *values = json_object_size(params) ? json_dumps(params, JSON_SORT_KEYS) : NULL;
    char *key = string_printf("%s %s", get_string(kernel, "name"), values ? values : "");
    free(values);
    return key;
}

static json_t *queue_of(json_t *waiting, const json_t *kernel, bool lone)
{
    char *key = lone ? NULL : key_of(kernel);
    json_t *queue = put_list(waiting, key ? key : "");
    free(key);
    return queue;
}

static void add_pair(json_t *root, const json_t *before, const json_t *after,
                     const struct criteria *criteria)
{
    static const char *const kept[] = { "name", "params", "status", "time",
                                        "work", "access", "verdict" };
    json_t *entry = append_object(get(root, "kernels"));
    for (size_t i = 0; i < COUNT(kept); i++)
        put(entry, kept[i], json_deep_copy(get(after ? after : before, kept[i])));
    put(entry, "comparison", judge_kernel(before, after, criteria));
    put_integer(get(root, "compare"), "regressions",
                get_integer(root, "compare.regressions") +
                    get_flag(entry, "comparison.regression"));
    if (differ_at(before, after, "name"))
        note(root, "The kernels have different names, and were paired as the only ones.");
    if (differ_at(before, after, "launch.global"))
        note(root, "Global sizes differ, so the work may not be the same.");
    if (differ_at(before, after, "access.model"))
        note(root, "Accesses were counted under different models, so sectors and conflicts are "
                   "left out.");
    if (before && after && get_flag(before, "time.cold") != get_flag(after, "time.cold"))
        note(root, "Only one result was timed with --cold.");
}

static size_t add_pairs(json_t *root, const json_t *before, const json_t *after,
                        const struct criteria *criteria)
{
    bool lone = json_array_size(before) == 1 && json_array_size(after) == 1;
    json_t *waiting = json_object(), *kernel, *queue;
    size_t i, paired = 0;
    json_array_foreach (before, i, kernel)
        json_array_append(queue_of(waiting, kernel, lone), kernel);
    json_array_foreach (after, i, kernel) {
        queue = queue_of(waiting, kernel, lone);
        add_pair(root, json_array_get(queue, 0), kernel, criteria);
        paired += json_array_remove(queue, 0) == 0;
    }
    const char *key;
    json_object_foreach (waiting, key, queue)
        json_array_foreach (queue, i, kernel)
            add_pair(root, kernel, NULL, criteria);
    json_decref(waiting);
    return paired;
}

static bool check_comparable(const json_t *root, const char *which, clroof_error *error)
{
    return (get(root, "kernels.0") && !same(get_string(root, "command"), "compare")) ||
           fail(error, CLROOF_INPUT,
                "the %s result has no kernels to compare; save one from analyze, profile or sweep",
                which);
}

clroof_result *clroof_compare(const clroof_result *before, const clroof_result *after,
                              const clroof_compare_options *options, clroof_error *error)
{
    const json_t *old = result_json(before), *now = result_json(after);
    if (!check_comparable(old, "old", error) || !check_comparable(now, "new", error))
        return NULL;
    bool apart = differ_at(old, now, "device.name") || differ_at(old, now, "device.platform");
    struct criteria criteria = { options && options->threshold > 0 ? options->threshold : 0.1,
                                 drift_between_runs(after->device),
                                 apart || (options && options->by_counts) };
    json_t *root = result_start("compare", get(now, "device"));
    put(root, "compare",
        json_pack("{sf si so?}", "threshold", criteria.threshold, "regressions", 0, "old_device",
                  json_deep_copy(get(old, "device"))));
    put_list(root, "notes");
    if (apart)
        note(root, "The results come from different devices, so counts alone decide.");
    else if (differ_at(old, now, "device.driver"))
        note(root, "The driver has changed too.");
    if (add_pairs(root, get(old, "kernels"), get(now, "kernels"), &criteria) > 0)
        return result_wrap(root, error);
    json_decref(root);
    error_set(error, CLROOF_INPUT,
              "the results share no kernel; kernels are paired by name and parameters");
    return NULL;
}
