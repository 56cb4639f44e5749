/* What a step's measurements mean. Every claim about speed in a lab's report is made here. */
#include <math.h>

#include "base/units.h"
#include "command/lab/lab.h"

static const json_t *step_named(const json_t *root, const char *name)
{
    size_t i;
    const json_t *entry;
    json_array_foreach (get(root, "kernels"), i, entry)
        if (same(get_string(entry, "name"), name))
            return entry;
    return NULL;
}

/* The last step of the series that passed; or, for a library, the fastest. */
static const json_t *step_before(const json_t *root, const json_t *about)
{
    bool fastest = same(get_string(about, "kind"), "library");
    size_t i;
    const json_t *entry, *found = NULL;
    json_array_foreach (get(root, "kernels"), i, entry)
        if (same(get_string(entry, "step.series"), get_string(about, "series")) &&
            same(get_string(entry, "status"), "ok") &&
            !(fastest && get_number(entry, "step.rate") < get_number(found, "step.rate")))
            found = entry;
    return found;
}

static double memory_peak(json_t *about, const json_t *roof, double footprint_bytes)
{
    size_t i;
    const json_t *cache;
    json_array_foreach (get(roof, "caches"), i, cache) {
        if (footprint_bytes <= get_number(cache, "bytes")) {
            put_string(about, "ceiling", "cache");
            return get_number(cache, "bandwidth");
        }
    }
    return get_number(roof, "bandwidth.dram");
}

static void place_under_roof(json_t *entry, const json_t *root, double footprint_bytes)
{
    json_t *about = get(entry, "step");
    const char *unit = get_string(about, "unit"), *ceiling = get_string(about, "ceiling");
    const char *amount = same(unit, "FLOP/s") ? "operations" : same(unit, "B/s") ? "bytes" : "size";
    double rate = get_number(about, amount) / get_number(entry, "time.median_s"), peak = NAN;
    if (same(ceiling, "int32")) {
        /* Keys are not operations, so the share is that of the launch whose work was counted. */
        const json_t *counted = get(entry, "main") ? get(entry, "main") : entry;
        peak = rate / get_number(counted, "roofline.share");
    } else if (same(ceiling, "dram")) {
        peak = memory_peak(about, get(root, "roof"), footprint_bytes);
    } else if (same(ceiling, "product")) {
        peak = get_number(step_named(root, "product"), "step.rate");
    } else if (*ceiling) {
        peak = get_number(get(root, "roof.flops"), ceiling);
    }
    put_number(about, "rate", rate);
    put_number(about, "peak", peak);
    put_number(about, "share", rate / peak);
}

static void summarise_access(json_t *about, const json_t *access)
{
    double passes =
        get_number(access, "local_load_passes") + get_number(access, "local_store_passes");
    double excess =
        get_number(access, "local_load_conflicts") + get_number(access, "local_store_conflicts");
    /* A lone work-item has no neighbours to coalesce with, and a CPU has no banks. */
    bool alone = get_number(access, "active_lanes") <= 1;
    bool banked = get_number(access, "banks") > 0 && passes > excess;
    put_number(about, "coalescing", alone ? NAN : get_number(access, "global_efficiency"));
    put_number(about, "conflicts", banked ? passes / (passes - excess) : NAN);
}

static void add_access_changes(struct text *out, const json_t *old, const json_t *new)
{
    double was = get_number(old, "coalescing"), is = get_number(new, "coalescing");
    if (fabs(is - was) > 0.2)
        text_printf(out, " Coalescing %s from %s to %s.", is > was ? "rises" : "falls",
                    show_percent(was).s, show_percent(is).s);
    was = get_number(old, "conflicts");
    is = get_number(new, "conflicts");
    if (fabs(log(is / was)) > log(1.3))
        text_printf(out, " Conflicts %s from %.1fx to %.1fx.", is > was ? "rise" : "fall", was, is);
}

/* About a 95% interval for the median, as a share of it. */
static double doubt_in(const json_t *entry)
{
    return 4 * get_number(entry, "time.spread") / sqrt(get_number(entry, "time.samples"));
}

static void add_speed_change(struct text *out, const json_t *entry, const json_t *baseline,
                             double speedup)
{
    const char *name = get_string(baseline, "name");
    double noise = fmax(0.05, hypot(doubt_in(entry), doubt_in(baseline)));
    bool same_work = json_equal(get(entry, "step.operations"), get(baseline, "step.operations")) &&
                     get_integer(entry, "step.size") == get_integer(baseline, "step.size");
    if (!same_work)
        text_printf(out, " Reaches %s of the rate of %s.", show_percent(speedup).s, name);
    else if (fabs(log(speedup)) <= log(1.05))
        text_printf(out, " Takes the same time as %s, to within 5%%.", name);
    else if (fabs(log(speedup)) <= log1p(noise))
        text_printf(out, " The times vary too much to tell it from %s.", name);
    else
        text_printf(out, " %sx %s than %s.", show_number(fmax(speedup, 1 / speedup)).s,
                    speedup > 1 ? "faster" : "slower", name);
}

static void compare(json_t *entry, const json_t *baseline)
{
    json_t *about = get(entry, "step");
    const char *name = get_string(baseline, "name");
    double speedup = get_number(about, "rate") / get_number(baseline, "step.rate");
    struct text effect = { 0 };
    if (isfinite(speedup))
        add_speed_change(&effect, entry, baseline, speedup);
    add_access_changes(&effect, get(baseline, "step"), about);
    put_string(about, "baseline", baseline ? name : NULL);
    put_number(about, "speedup", speedup);
    put_string(about, "effect", effect.length ? text_view(&effect) + 1 : NULL);
    text_free(&effect);
}

void lab_judge(json_t *entry, const json_t *root, const char *baseline, double footprint_bytes)
{
    json_t *about = get(entry, "step");
    place_under_roof(entry, root, footprint_bytes);
    summarise_access(about, get(entry, "access"));
    compare(entry, baseline ? step_named(root, baseline) : step_before(root, about));
}
