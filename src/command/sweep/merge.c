#include "clroof/merge.h"

#include <inttypes.h>

#include "model/rank.h"

static bool check_device(const char *key, const char *first, const char *other, size_t number,
                         clroof_error *error)
{
    return strcmp(or_empty(first), or_empty(other)) == 0 ||
           fail(error, CLROOF_INPUT,
                "results 1 and %zu come from different devices (device.%s is `%s` and `%s`); run "
                "every shard on one kind of device",
                number, key, or_empty(first), or_empty(other));
}

static bool check_alike(const clroof_result *first, const clroof_result *other, size_t number,
                        clroof_error *error)
{
    if (other->command != MADE_BY_SWEEP || !other->sweep || !other->sweep->id || !other->device)
        return fail(error, CLROOF_INPUT, "result %zu is not a sweep, so it cannot be merged",
                    number);
    const struct device_facts *a = first->device, *b = other->device;
    if (!check_device("name", a->name, b->name, number, error) ||
        !check_device("platform", a->platform, b->platform, number, error) ||
        !check_device("driver", a->driver, b->driver, number, error))
        return false;
    if (strcmp(first->sweep->id, other->sweep->id) != 0 ||
        first->sweep->shard_count != other->sweep->shard_count)
        return fail(error, CLROOF_INPUT,
                    "results 1 and %zu come from different sources, data or settings; run every "
                    "shard from the same files with the same options",
                    number);
    return true;
}

static bool absorb(clroof_result *whole, const clroof_result *part, clroof_error *error)
{
    struct arena *arena = &whole->arena;
    LIST_EACH (shard, &part->sweep->shards) {
        if (size_list_holds(&whole->sweep->shards, *shard))
            return fail(error, CLROOF_INPUT,
                        "shard %" PRIu64 "/%" PRIu64 " is given twice; leave one out", *shard,
                        whole->sweep->shard_count);
        LIST_ADD(arena, &whole->sweep->shards, *shard);
    }
    LIST_EACH (kernel, &part->kernels)
        LIST_ADD(arena, &whole->kernels, *RECORD_COPY(arena, kernel_result, kernel));
    LIST_EACH (note, &part->notes)
        if (!list_holds(&whole->notes, *note))
            LIST_ADD(arena, &whole->notes, arena_string(arena, *note));
    whole->sweep->resumed += part->sweep->resumed;
    if (!whole->roof)
        whole->roof = RECORD_COPY(arena, roof, part->roof);
    return true;
}

/* Replaces the note that an earlier merge may have left. */
static void note_missing(clroof_result *whole)
{
    enum { MOST_NAMED = 20 };
    static const char lead[] = "Missing shards:";
    string_list notes = { 0 };
    LIST_EACH (note, &whole->notes)
        if (!g_str_has_prefix(*note, lead))
            LIST_ADD(&whole->arena, &notes, *note);
    g_autoptr(GString) missing = g_string_new(NULL);
    uint64_t count = whole->sweep->shard_count;
    for (uint64_t shard = 1, named = 0; shard <= count && named <= MOST_NAMED; shard++)
        if (!size_list_holds(&whole->sweep->shards, shard))
            g_string_append_printf(missing, named++ < MOST_NAMED ? " %" PRIu64 : " ...", shard);
    if (missing->len)
        list_printf(&whole->arena, &notes, "%s%s of %" PRIu64 ". The best may be in one of them.",
                    lead, missing->str, count);
    whole->notes = notes;
}

clroof_result *clroof_merge(const clroof_result *const *results, size_t count, clroof_error *error)
{
    if (count == 0) {
        error_set(error, CLROOF_INPUT, "there are no results to merge");
        return NULL;
    }
    clroof_result *whole = result_copy(results[0]);
    for (size_t i = 0; i < count; i++)
        if (!check_alike(whole, results[i], i + 1, error) ||
            (i > 0 && !absorb(whole, results[i], error))) {
            clroof_result_free(whole);
            return NULL;
        }
    rank_rows(whole);
    note_missing(whole);
    return whole;
}
