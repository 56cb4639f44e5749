#include "command/compare/judge.h"

#include <math.h>

#include "base/text.h"
#include "base/units.h"
#include "model/contrast.h"

/* Takes over `reason`. */
static void decide(json_t *out, const char *basis, const char *change, bool regression,
                   json_t *reason)
{
    put_string(out, "change", change);
    put_flag(out, "regression", regression);
    put_string(out, "basis", basis);
    put(out, "reason", reason);
}

static void by_time(json_t *out, struct contrast contrast, const struct criteria *criteria)
{
    double threshold = criteria->threshold, reach = (1 + threshold) * (1 + criteria->drift);
    put_number(out, "ratio", contrast.ratio);
    put_number(out, "ratio_low", contrast.low);
    put_number(out, "ratio_high", contrast.high);
    bool narrow = contrast.high <= reach && contrast.low >= 1 / reach;
    const char *change = contrast.low > 1    ? "slower"
                         : contrast.high < 1 ? "faster"
                         : narrow            ? "same"
                                             : "cannot-tell";
    decide(out, "time", change, contrast.low > 1 && contrast.ratio > 1 + threshold,
           json_sprintf("It takes %s times as long; noise allows %s to %s.",
                        show_number(contrast.ratio).s, show_number(contrast.low).s,
                        show_number(contrast.high).s));
}

/* Dearest first. `modelled` keys are used where both kernels have them under one model. */
static const struct cost {
    const char *name;
    const char *modelled[4], *counted[4];
} costs[] = {
    { "global traffic",
      { "access.global_load_sectors", "access.global_store_sectors" },
      { "work.global_load_bytes", "work.global_store_bytes" } },
    { "image traffic", { NULL }, { "work.image_load_bytes", "work.image_store_bytes" } },
    { "local traffic",
      { "access.local_load_passes", "access.local_store_passes" },
      { "work.local_load_bytes", "work.local_store_bytes" } },
    { "constant traffic",
      { "access.constant_requests", "access.constant_conflicts" },
      { "work.constant_load_bytes" } },
    { "atomic work", { "access.atomic_requests", "access.atomic_conflicts" }, { "work.atomics" } },
    { "the number of barriers", { NULL }, { "work.barriers" } },
    { "double-precision work", { NULL }, { "work.fp64" } },
    { "special-function work", { NULL }, { "work.special" } },
    { "floating-point work", { NULL }, { "work.fp16", "work.fp32", "work.fp64" } },
    { "integer work", { NULL }, { "work.int" } },
};

static double total(const json_t *kernel, const char *const *paths)
{
    double sum = *paths ? 0 : NAN;
    for (; *paths; paths++)
        sum += get_number(kernel, *paths);
    return sum;
}

/* New over old: INFINITY for a cost that is new, and NAN for one that is unknown. */
static double growth(const struct cost *cost, const json_t *before, const json_t *after)
{
    double old = total(before, cost->modelled), now = total(after, cost->modelled);
    if (isnan(old + now) ||
        !same(get_string(before, "access.model"), get_string(after, "access.model"))) {
        old = total(before, cost->counted);
        now = total(after, cost->counted);
    }
    return old == now ? 1 : now / old;
}

static void add_movement(struct text *reason, const char *name, double factor)
{
    text_printf(reason, "%s%s ", reason->length ? ", and " : "By the counts, ", name);
    if (isinf(factor) || factor == 0)
        text_add(reason, factor == 0 ? "is gone" : "is new");
    else
        text_printf(reason, "%s %sx", factor > 1 ? "rose" : "fell",
                    show_number(factor > 1 ? factor : 1 / factor).s);
}

static void by_counts(json_t *out, const json_t *before, const json_t *after, double threshold)
{
    struct text reason = { 0 };
    double dearest = NAN;
    bool known = false, rose = false, regression = false;
    for (size_t i = 0; i < COUNT(costs); i++) {
        double factor = growth(&costs[i], before, after);
        known = known || !isnan(factor);
        if (!(factor > 1 + threshold || factor < 1 / (1 + threshold)))
            continue;
        add_movement(&reason, costs[i].name, factor);
        dearest = isnan(dearest) ? factor : dearest;
        rose = rose || factor > 1;
        regression = regression || dearest > 1 || (isfinite(factor) && factor * dearest > 1);
    }
    const char *change = regression       ? "slower"
                         : rose || !known ? "cannot-tell"
                         : reason.length  ? "faster"
                                          : "same";
    text_add(&reason, reason.length ? "."
                      : known       ? "No count moved by more than the threshold."
                                    : "There are neither times nor counts to compare.");
    decide(out, "counts", change, regression, json_text(text_view(&reason)));
    text_free(&reason);
}

static void list_changes(json_t *list, const json_t *before, const json_t *after)
{
    const char *key;
    json_t *now;
    json_object_foreach ((json_t *)after, key, now) {
        json_t *old = json_object_get(before, key);
        if (json_is_number(old) && json_is_number(now) &&
            json_number_value(old) != json_number_value(now))
            json_array_append_new(list, json_pack("{ss so so}", "name", key, "old", json_copy(old),
                                                  "new", json_copy(now)));
    }
}

static json_t *facts_of_pair(const json_t *before, const json_t *after)
{
    json_t *out = json_pack("{sn sn sn sn sn sn sn}", "change", "regression", "basis", "reason",
                            "ratio", "ratio_low", "ratio_high");
    put_number(out, "old_s", undisturbed_time_json(get(before, "time")));
    put_number(out, "new_s", undisturbed_time_json(get(after, "time")));
    put_string(out, "old_bound", json_string_value(get(before, "verdict.bound")));
    put_string(out, "new_bound", json_string_value(get(after, "verdict.bound")));
    list_changes(put_list(out, "counts"), get(before, "work"), get(after, "work"));
    if (same(get_string(before, "access.model"), get_string(after, "access.model")))
        list_changes(get(out, "counts"), get(before, "access"), get(after, "access"));
    return out;
}

static bool works(const json_t *kernel)
{
    return !get(kernel, "status") || same(get_string(kernel, "status"), "ok");
}

json_t *judge_kernel(const json_t *before, const json_t *after, const struct criteria *criteria)
{
    json_t *out = facts_of_pair(before, after);
    struct contrast contrast =
        contrast_times_json(get(before, "time"), get(after, "time"), criteria->drift, false);
    if (!before || !after)
        decide(out, "status", after ? "added" : "removed", false,
               json_sprintf("It is only in the %s result.", after ? "new" : "old"));
    else if (!works(before) || !works(after))
        decide(out, "status",
               works(before)  ? "broken"
               : works(after) ? "fixed"
                              : "same",
               works(before),
               json_sprintf("Its status was %s, and is %s.", get_string(before, "status"),
                            get_string(after, "status")));
    else if (criteria->by_counts || isnan(contrast.ratio))
        by_counts(out, before, after, criteria->threshold);
    else
        by_time(out, contrast, criteria);
    return out;
}
