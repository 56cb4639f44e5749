#include "command/lab/judge.h"

#include "base/units.h"

static const struct kernel_result *step_named(const clroof_result *result, const char *name)
{
    LIST_EACH (entry, &result->kernels)
        if (g_str_equal(entry->name, name))
            return entry;
    return NULL;
}

/* The last step of the series that passed; or, for a library, the fastest. */
static const struct kernel_result *step_before(const clroof_result *result,
                                               const struct lab_step *about)
{
    bool fastest = about->kind == LAB_STEP_LIBRARY;
    const struct kernel_result *found = NULL;
    LIST_EACH (entry, &result->kernels)
        if (g_strcmp0(entry->step->series, about->series) == 0 && entry->status == STATUS_OK &&
            !(fastest && found && entry->step->rate < found->step->rate))
            found = entry;
    return found;
}

static double memory_peak(struct lab_step *about, const struct roof *roof, double footprint_bytes)
{
    LIST_EACH (cache, &roof->caches) {
        if (footprint_bytes <= cache->bytes) {
            about->ceiling = LAB_CEILING_CACHE;
            return cache->bandwidth;
        }
    }
    return roof->bandwidth.dram;
}

static double peak_of(const struct kernel_result *entry, const clroof_result *result,
                      double footprint_bytes)
{
    const struct kernel_result *product = step_named(result, "product");
    const struct roofline_point *counted = entry->main ? entry->main->roofline : entry->roofline;
    switch (entry->step->ceiling) {
    case LAB_CEILING_FP32:
        return result->roof->flops.fp32;
    case LAB_CEILING_FP64:
        return result->roof->flops.fp64;
    case LAB_CEILING_INT32:
        /* Keys are not operations, so the share is that of the launch whose work was counted. */
        return counted ? entry->step->rate / counted->share : NAN;
    case LAB_CEILING_DRAM:
        return memory_peak(entry->step, result->roof, footprint_bytes);
    case LAB_CEILING_PRODUCT:
        return product ? product->step->rate : NAN;
    default:
        return NAN;
    }
}

static void summarise_access(struct lab_step *about, const struct access_totals *totals)
{
    const struct access_counts *counts = &totals->counts;
    double passes = counts->local_load_passes + counts->local_store_passes;
    double excess = counts->local_load_conflicts + counts->local_store_conflicts;
    /* A lone work-item has no neighbours to coalesce with, and a CPU has no banks. */
    about->coalescing = counts->active_lanes <= 1 ? NAN : counts->global_efficiency;
    about->conflicts = totals->banks > 0 && passes > excess ? passes / (passes - excess) : NAN;
}

static void add_access_changes(GString *out, const struct lab_step *old, const struct lab_step *new)
{
    double was = old->coalescing, is = new->coalescing;
    if (fabs(is - was) > 0.2)
        g_string_append_printf(out, " Coalescing %s from %s to %s.", is > was ? "rises" : "falls",
                               show_percent(was).s, show_percent(is).s);
    was = old->conflicts;
    is = new->conflicts;
    if (fabs(log(is / was)) > log(1.3))
        g_string_append_printf(out, " Conflicts %s from %.1fx to %.1fx.",
                               is > was ? "rise" : "fall", was, is);
}

/* About a 95% interval for the median, as a share of it. */
static double doubt_in(const struct timing *time)
{
    return 4 * time->spread / sqrt(time->samples);
}

static bool is_same_work(const struct lab_step *a, const struct lab_step *b)
{
    return a->size == b->size &&
           (a->operations == b->operations || (isnan(a->operations) && isnan(b->operations)));
}

static void add_speed_change(GString *out, const struct kernel_result *entry,
                             const struct kernel_result *baseline)
{
    const char *name = baseline->name;
    double speedup = entry->step->speedup;
    double noise = fmax(0.05, hypot(doubt_in(&entry->time), doubt_in(&baseline->time)));
    if (!is_same_work(entry->step, baseline->step))
        g_string_append_printf(out, " Reaches %s of the rate of %s.", show_percent(speedup).s,
                               name);
    else if (fabs(log(speedup)) <= log(1.05))
        g_string_append_printf(out, " Takes the same time as %s, to within 5%%.", name);
    else if (fabs(log(speedup)) <= log1p(noise))
        g_string_append_printf(out, " The times vary too much to tell it from %s.", name);
    else
        g_string_append_printf(out, " %sx %s than %s.", show_number(fmax(speedup, 1 / speedup)).s,
                               speedup > 1 ? "faster" : "slower", name);
}

static void compare(const struct kernel_result *entry, const struct kernel_result *baseline,
                    struct arena *arena)
{
    struct lab_step *about = entry->step;
    about->baseline = baseline->name;
    about->speedup = about->rate / baseline->step->rate;
    g_autoptr(GString) effect = g_string_new(NULL);
    if (isfinite(about->speedup))
        add_speed_change(effect, entry, baseline);
    add_access_changes(effect, baseline->step, about);
    about->effect = effect->len ? arena_string(arena, effect->str + 1) : NULL;
}

void lab_judge(struct kernel_result *entry, clroof_result *result, const char *baseline,
               double footprint_bytes)
{
    struct lab_step *about = entry->step;
    double amount = about->unit == LAB_UNIT_FLOPS   ? about->operations
                    : about->unit == LAB_UNIT_BYTES ? about->bytes
                                                    : about->size;
    about->rate = amount / entry->time.median_s;
    about->peak = result->roof ? peak_of(entry, result, footprint_bytes) : NAN;
    about->share = about->rate / about->peak;
    if (entry->access)
        summarise_access(about, &entry->access->totals);
    const struct kernel_result *before =
        baseline ? step_named(result, baseline) : step_before(result, about);
    if (before)
        compare(entry, before, &result->arena);
}
