/* Pairing the kernels of two results. */
#include "clroof/compare.h"

#include <string.h>

#include "base/text.h"
#include "command/compare/judge.h"
#include "model/contrast.h"
#include "result/result.h"

static void note_once(clroof_result *result, const char *sentence)
{
    if (!list_holds(&result->notes, sentence))
        LIST_ADD(&result->arena, &result->notes, sentence);
}

/* What either side does not know is no difference. */
static bool differ(const char *a, const char *b)
{
    return a && b && !text_equal(a, b);
}

static bool sizes_differ(const size_list *a, const size_list *b)
{
    return a->count && b->count &&
           (a->count != b->count || memcmp(a->items, b->items, a->count * sizeof *a->items) != 0);
}

static void note_doubts(clroof_result *result, const struct kernel_result *before,
                        const struct kernel_result *after)
{
    if (differ(before->name, after->name))
        note_once(result, "The kernels have different names, and were paired as the only ones.");
    if (before->launch && after->launch &&
        sizes_differ(&before->launch->global, &after->launch->global))
        note_once(result, "Global sizes differ, so the work may not be the same.");
    if (before->access && after->access &&
        differ(before->access->totals.model, after->access->totals.model))
        note_once(result, "Accesses were counted under different models, so sectors and conflicts "
                          "are left out.");
    if (before->time.cold.yes != after->time.cold.yes)
        note_once(result, "Only one result was timed with --cold.");
}

static void add_entry(clroof_result *result, const struct kernel_result *before,
                      const struct kernel_result *after, const struct criteria *criteria)
{
    const struct kernel_result *latest = after ? after : before;
    struct kernel_result entry = BLANK(kernel_result);
    entry.name = latest->name;
    entry.params = latest->params;
    entry.status = latest->status;
    entry.time = latest->time;
    entry.work = latest->work;
    entry.access = latest->access;
    entry.verdict = latest->verdict;
    entry.comparison = judge_kernel(before, after, criteria, &result->arena);
    result->compare->regressions += entry.comparison->regression;
    LIST_ADD(&result->arena, &result->kernels, *RECORD_COPY(&result->arena, kernel_result, &entry));
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* The name and the parameters, in whatever order a result gives those. For g_free(). */
static char *key_of(const struct kernel_result *kernel)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    LIST_EACH (param, &kernel->params)
        g_ptr_array_add(words, g_strdup_printf("%s=%s", param->name, or_empty(param->value.json)));
    g_ptr_array_sort(words, by_text);
    g_ptr_array_add(words, g_strdup(or_empty(kernel->name)));
    g_ptr_array_add(words, NULL);
    return g_strjoinv("\n", (char **)words->pdata);
}

/* The old kernels that this one may pair with, in order. */
static GQueue *queue_of(GHashTable *waiting, const struct kernel_result *kernel, bool lone)
{
    g_autofree char *key = lone ? g_strdup("") : key_of(kernel);
    if (!g_hash_table_contains(waiting, key))
        g_hash_table_insert(waiting, g_strdup(key), g_queue_new());
    return g_hash_table_lookup(waiting, key);
}

/* Returns whether any kernel was in both. */
static bool add_pairs(clroof_result *result, const kernel_list *before, const kernel_list *after,
                      const struct criteria *criteria)
{
    bool lone = before->count == 1 && after->count == 1, paired = false;
    g_autoptr(GHashTable) waiting =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_queue_free);
    LIST_EACH (kernel, before)
        g_queue_push_tail(queue_of(waiting, kernel, lone), kernel);
    LIST_EACH (kernel, after) {
        const struct kernel_result *old = g_queue_pop_head(queue_of(waiting, kernel, lone));
        add_entry(result, old, kernel, criteria);
        if (old)
            note_doubts(result, old, kernel);
        paired = paired || old;
    }
    LIST_EACH (kernel, before)
        if (g_queue_remove(queue_of(waiting, kernel, lone), kernel))
            add_entry(result, kernel, NULL, criteria);
    return paired;
}

static bool check_comparable(const clroof_result *result, const char *which, clroof_error *error)
{
    return (result->kernels.count && result->command != MADE_BY_COMPARE) ||
           fail(error, CLROOF_INPUT,
                "the %s result has no kernels to compare; save one from analyze, profile or sweep",
                which);
}

clroof_result *clroof_compare(const clroof_result *before, const clroof_result *after,
                              const clroof_compare_options *options, clroof_error *error)
{
    if (!check_comparable(before, "old", error) || !check_comparable(after, "new", error))
        return NULL;
    const struct device_facts *old = before->device, *now = after->device;
    bool apart =
        old && now && (differ(old->name, now->name) || differ(old->platform, now->platform));
    struct criteria criteria = { options && options->threshold > 0 ? options->threshold : 0.1,
                                 drift_between_runs(now),
                                 apart || (options && options->by_counts) };
    clroof_result *result = result_new(MADE_BY_COMPARE);
    result->device = RECORD_COPY(&result->arena, device_facts, now);
    result->compare = RECORD_NEW(&result->arena, compare_summary);
    result->compare->threshold = criteria.threshold;
    result->compare->old_device = RECORD_COPY(&result->arena, device_facts, old);
    if (apart)
        note_once(result, "The results come from different devices, so counts alone decide.");
    else if (old && now && differ(old->driver, now->driver))
        note_once(result, "The driver has changed too.");
    if (add_pairs(result, &before->kernels, &after->kernels, &criteria))
        return result;
    clroof_result_free(result);
    error_set(error, CLROOF_INPUT,
              "the results share no kernel; kernels are paired by name and parameters");
    return NULL;
}
