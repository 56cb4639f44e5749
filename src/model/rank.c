#include "model/rank.h"

#include <stdlib.h>

#include "model/contrast.h"

static bool is_finalist(const struct kernel_result *kernel)
{
    return kernel->row.timed == ROW_TIMED_TOGETHER;
}

static int by_index(const void *a, const void *b)
{
    const struct kernel_result *x = a, *y = b;
    return (x->row.index > y->row.index) - (x->row.index < y->row.index);
}

/* Rows that were timed together come first: a brief timing may have been lucky. */
static int by_merit(const void *a, const void *b)
{
    const struct standing *x = a, *y = b;
    if (x->problem != y->problem)
        return x->problem > y->problem ? 1 : -1;
    if (is_finalist(x->kernel) != is_finalist(y->kernel))
        return is_finalist(x->kernel) ? -1 : 1;
    if (x->seconds != y->seconds)
        return x->seconds > y->seconds ? 1 : -1;
    return by_index(x->kernel, y->kernel);
}

/* The values of the parameters that are among `names`, or of all the others. For g_free(). */
static char *values_of(const struct kernel_result *kernel, const string_list *names, bool among)
{
    GString *values = g_string_new(NULL);
    LIST_EACH (param, &kernel->params)
        if (list_holds(names, param->name) == among)
            g_string_append_printf(values, "%s,", or_empty(param->value.json));
    return g_string_free(values, false);
}

/* `numbers` has those of the problems met so far, by their values. */
static size_t problem_of(const clroof_result *result, const struct kernel_result *kernel,
                         GHashTable *numbers)
{
    if (!result->sweep)
        return 0;
    char *values = values_of(kernel, &result->sweep->problem, true);
    void *number;
    if (!g_hash_table_lookup_extended(numbers, values, NULL, &number))
        number = GSIZE_TO_POINTER(g_hash_table_size(numbers));
    g_hash_table_insert(numbers, values, number);
    return GPOINTER_TO_SIZE(number);
}

struct standing *standings(const clroof_result *result)
{
    g_autoptr(GHashTable) problems = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct standing *list = g_new0(struct standing, result->kernels.count + 1);
    size_t count = 0;
    LIST_EACH (kernel, &result->kernels)
        if (kernel->status == STATUS_OK)
            list[count++] = (struct standing){ kernel, problem_of(result, kernel, problems),
                                               fmin(INFINITY, undisturbed_time(&kernel->time)) };
    qsort(list, count, sizeof *list, by_merit);
    for (size_t i = 1; i < count; i++)
        if (list[i].problem == list[i - 1].problem)
            list[i].place = list[i - 1].place + 1;
    for (size_t i = count; i-- > 0;)
        list[i].rivals = list[i + 1].place ? list[i + 1].rivals : list[i].place + 1;
    return list;
}

/* Rows that differ only in parameters that nothing uses are the same program. */
static bool are_twins(const struct sweep_summary *sweep, const struct kernel_result *a,
                      const struct kernel_result *b)
{
    g_autofree char *x = values_of(a, &sweep->unused, false);
    g_autofree char *y = values_of(b, &sweep->unused, false);
    return sweep->unused.count && strcmp(x, y) == 0;
}

static void rank_against(const clroof_result *result, struct kernel_result *kernel,
                         const struct kernel_result *best)
{
    bool together = is_finalist(kernel) && is_finalist(best) && result->sweep->shards.count <= 1;
    struct contrast contrast =
        contrast_times(&best->time, &kernel->time, drift_between_runs(result->device), together);
    if (isnan(contrast.ratio))
        return;
    kernel->row.slowdown = kernel->time.median_s / best->time.median_s;
    bool slower =
        contrast.low > 1 && kernel->row.slowdown > 1 && !are_twins(result->sweep, kernel, best);
    kernel->row.rank = kernel == best ? RANK_BEST : slower ? RANK_SLOWER : RANK_TIE;
}

void rank_rows(clroof_result *result)
{
    if (result->kernels.count)
        qsort(result->kernels.items, result->kernels.count, sizeof *result->kernels.items,
              by_index);
    LIST_EACH (kernel, &result->kernels) {
        kernel->row.rank = RANK_NONE;
        kernel->row.slowdown = NAN;
    }
    g_autofree struct standing *list = standings(result);
    for (const struct standing *at = list; at->kernel; at++)
        rank_against(result, at->kernel, (at - at->place)->kernel);
}
