#include "clroof/merge.h"

#include "base/text.h"
#include "command/sweep/rank.h"
#include "result/result.h"

static bool check_alike(const json_t *first, const json_t *other, size_t number,
                        clroof_error *error)
{
    static const char *const keys[] = { "device.name", "device.platform", "device.driver" };
    if (!same(get_string(other, "command"), "sweep") || !*get_string(other, "sweep.id"))
        return fail(error, CLROOF_INPUT, "result %zu is not a sweep, so it cannot be merged",
                    number);
    for (size_t i = 0; i < COUNT(keys); i++)
        if (!same(get_string(first, keys[i]), get_string(other, keys[i])))
            return fail(error, CLROOF_INPUT,
                        "results 1 and %zu come from different devices (%s is `%s` and `%s`); run "
                        "every shard on one kind of device",
                        number, keys[i], get_string(first, keys[i]), get_string(other, keys[i]));
    if (!same(get_string(first, "sweep.id"), get_string(other, "sweep.id")) ||
        get_integer(first, "sweep.shard_count") != get_integer(other, "sweep.shard_count"))
        return fail(error, CLROOF_INPUT,
                    "results 1 and %zu come from different sources, data or settings; run every "
                    "shard from the same files with the same options",
                    number);
    return true;
}

static bool holds(const json_t *list, const json_t *value)
{
    for (size_t i = 0; i < json_array_size(list); i++)
        if (json_equal(json_array_get(list, i), value))
            return true;
    return false;
}

static bool absorb(json_t *root, const json_t *shard, clroof_error *error)
{
    size_t i;
    json_t *item, *sweep = put_object(root, "sweep");
    json_array_foreach (get(shard, "sweep.shards"), i, item) {
        if (holds(get(sweep, "shards"), item))
            return fail(error, CLROOF_INPUT, "shard %lld/%lld is given twice; leave one out",
                        (long long)json_integer_value(item),
                        (long long)get_integer(sweep, "shard_count"));
        json_array_append_new(put_list(sweep, "shards"), json_copy(item));
    }
    json_array_foreach (get(shard, "kernels"), i, item)
        json_array_append_new(put_list(root, "kernels"), json_deep_copy(item));
    json_array_foreach (get(shard, "notes"), i, item)
        if (!holds(get(root, "notes"), item))
            json_array_append_new(put_list(root, "notes"), json_copy(item));
    put_number(sweep, "resumed", get_number(sweep, "resumed") + get_number(shard, "sweep.resumed"));
    if (!json_is_object(get(root, "roof")))
        put(root, "roof", json_deep_copy(get(shard, "roof")));
    return true;
}

/* Replaces the note that an earlier merge may have left. */
static void note_missing(json_t *root)
{
    enum { MOST_NAMED = 20 };
    static const char lead[] = "Missing shards:";
    json_t *notes = put_list(root, "notes");
    for (size_t i = json_array_size(notes); i-- > 0;)
        if (starts_with(get_string(json_array_get(notes, i), ""), lead))
            json_array_remove(notes, i);
    struct text missing = { 0 };
    int64_t count = get_integer(root, "sweep.shard_count");
    for (int64_t shard = 1, named = 0; shard <= count && named <= MOST_NAMED; shard++) {
        json_t *number = json_integer(shard);
        if (!holds(get(root, "sweep.shards"), number))
            text_printf(&missing, named++ < MOST_NAMED ? " %lld" : " ...", (long long)shard);
        json_decref(number);
    }
    if (missing.length)
        json_array_append_new(notes, json_sprintf("%s%s of %lld. The best may be in one of them.",
                                                  lead, text_view(&missing), (long long)count));
    text_free(&missing);
}

clroof_result *clroof_merge(const clroof_result *const *results, size_t count, clroof_error *error)
{
    if (count == 0) {
        error_set(error, CLROOF_INPUT, "there are no results to merge");
        return NULL;
    }
    json_t *root = json_deep_copy(result_json(results[0]));
    bool merged = root ? check_alike(root, root, 1, error) : fail_memory(error);
    for (size_t i = 1; merged && i < count; i++)
        merged = check_alike(root, result_json(results[i]), i + 1, error) &&
                 absorb(root, result_json(results[i]), error);
    if (merged && rank_rows(root, error)) {
        note_missing(root);
        return result_wrap(root, error);
    }
    json_decref(root);
    return NULL;
}
