#include "command/sweep/rank.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/digest.h"
#include "base/text.h"
#include "model/contrast.h"

bool row_counts(const json_t *row)
{
    return same(get_string(row, "status"), "ok");
}

static bool is_finalist(const json_t *row)
{
    return same(get_string(row, "timed"), "together");
}

static int by_index(const void *a, const void *b)
{
    int64_t x = get_integer(((const struct standing *)a)->row, "index");
    int64_t y = get_integer(((const struct standing *)b)->row, "index");
    return (x > y) - (x < y);
}

/* Rows that were timed together come first: a brief timing may have been lucky. */
static int by_merit(const void *a, const void *b)
{
    const struct standing *x = a, *y = b;
    if (x->problem != y->problem)
        return x->problem > y->problem ? 1 : -1;
    if (is_finalist(x->row) != is_finalist(y->row))
        return is_finalist(x->row) ? -1 : 1;
    if (x->seconds != y->seconds)
        return x->seconds > y->seconds ? 1 : -1;
    return by_index(a, b);
}

static uint64_t problem_of(const json_t *root, const json_t *row)
{
    uint64_t digest = DIGEST_START;
    size_t i;
    json_t *name;
    json_array_foreach (get(root, "sweep.problem"), i, name)
        digest = digest_json(digest, json_object_get(get(row, "params"), get_string(name, "")));
    return digest;
}

struct standing *standings(const json_t *root, clroof_error *error)
{
    struct standing *list = calloc(json_array_size(get(root, "kernels")) + 1, sizeof *list);
    if (!list) {
        fail_memory(error);
        return NULL;
    }
    size_t i, count = 0;
    json_t *row;
    json_array_foreach (get(root, "kernels"), i, row)
        if (row_counts(row))
            list[count++] = (struct standing){ row, problem_of(root, row),
                                               fmin(INFINITY, undisturbed_time_json(get(row, "time"))) };
    qsort(list, count, sizeof *list, by_merit);
    for (i = 1; i < count; i++)
        if (list[i].problem == list[i - 1].problem)
            list[i].place = list[i - 1].place + 1;
    for (i = count; i-- > 0;)
        list[i].rivals = list[i + 1].place ? list[i + 1].rivals : list[i].place + 1;
    return list;
}

static bool sort_rows(json_t *root, clroof_error *error)
{
    size_t count = json_array_size(get(root, "kernels"));
    struct standing *list = calloc(count + 1, sizeof *list);
    if (!list)
        return fail_memory(error);
    for (size_t i = 0; i < count; i++) {
        list[i].row = json_array_get(get(root, "kernels"), i);
        put(list[i].row, "rank", NULL);
        put(list[i].row, "slowdown", NULL);
    }
    qsort(list, count, sizeof *list, by_index);
    json_t *sorted = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append(sorted, list[i].row);
    put(root, "kernels", sorted);
    free(list);
    return true;
}

/* Rows that differ only in parameters that nothing uses are the same program. */
static bool are_twins(const json_t *root, const json_t *a, const json_t *b)
{
    const json_t *unused = get(root, "sweep.unused");
    if (json_array_size(unused) == 0)
        return false;
    json_t *x = json_copy(get(a, "params")), *y = json_copy(get(b, "params"));
    for (size_t i = 0; i < json_array_size(unused); i++) {
        json_object_del(x, get_string(json_array_get(unused, i), ""));
        json_object_del(y, get_string(json_array_get(unused, i), ""));
    }
    bool twins = json_equal(x, y);
    json_decref(x);
    json_decref(y);
    return twins;
}

static void rank_against(const json_t *root, json_t *row, const json_t *best)
{
    bool together =
        is_finalist(row) && is_finalist(best) && json_array_size(get(root, "sweep.shards")) <= 1;
    double drift = drift_between_runs(&(struct device_facts){ .type = strcmp(get_string(root, "device.type"), "gpu") ? DEVICE_CPU : DEVICE_GPU });
    struct contrast contrast = contrast_times_json(get(best, "time"), get(row, "time"), drift, together);
    if (isnan(contrast.ratio))
        return;
    double slowdown = get_number(row, "time.median_s") / get_number(best, "time.median_s");
    bool slower = contrast.low > 1 && slowdown > 1 && !are_twins(root, row, best);
    put_string(row, "rank", row == best ? "best" : slower ? "slower" : "tie");
    put_number(row, "slowdown", slowdown);
}

bool rank_rows(json_t *root, clroof_error *error)
{
    struct standing *list = sort_rows(root, error) ? standings(root, error) : NULL;
    if (!list)
        return false;
    for (const struct standing *at = list; at->row; at++)
        rank_against(root, at->row, (at - at->place)->row);
    free(list);
    return true;
}
