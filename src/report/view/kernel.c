#include "report/view/kernel.h"

#include "report/plot/sketch.h"
#include "report/view/access.h"
#include "report/view/pictures.h"
#include "report/view/resources.h"
#include "report/view/source.h"
#include "report/view/terms.h"
#include "report/view/traffic.h"
#include "report/view/units.h"
#include "report/view/variants.h"

/* A share of the time by which it must vary to be worth a word. */
static const double notable = 0.1;

static const char *prospect_words(struct page *page, const struct kernel_result *kernel)
{
    double fix = 0, most = kernel->verdict.gain;
    LIST_EACH (finding, &kernel->findings)
        fix = fmax(fix, finding->speedup);
    if (fix >= LEAST_GAIN)
        return phrase(page, "one fix makes it %s faster", as_ratio(page, fix));
    return most >= LEAST_GAIN ? phrase(page, "at best %s faster", as_ratio(page, most)) : "";
}

static void add_verdict(struct page *page, const struct kernel_result *kernel)
{
    const struct verdict *verdict = &kernel->verdict;
    const struct outcome *outcome = outcome_of(kernel);
    struct banner banner = { outcome->tone, time_words(page, kernel), outcome->headline };
    if (*banner.figure) {
        const char *level = verdict->level && !verdict->limiter
                                ? level_name(&(struct roofline_level){ verdict->level })
                                : "";
        banner.headline = join(page, "", outcome->headline, phrase(page, ", in %s", level),
                               phrase(page, "; %s", prospect_words(page, kernel)));
        banner.reason = verdict->reason;
    } else if (!has_failed(kernel)) {
        double findings = kernel->findings.count ? (double)kernel->findings.count : NAN;
        banner.headline = join(page, "; ", "not timed", counted(page, findings, "finding"));
    }
    page_banner(page, banner);
    page_text(page, TEXT_CODE, kernel->error);
    if (kernel->main)
        page_text(page, TEXT_CAPTION,
                  phrase(page, "the figures are those of this step's main launch, `%s`",
                         kernel->main->name));
}

static struct tile rate_tile(struct page *page, const char *name, double rate, double peak,
                             const char *unit)
{
    return (struct tile){ capitalised(page, name), as_scaled(page, rate > 0 ? rate : NAN, unit),
                          phrase(page, "%s of %s", as_percent(page, rate / peak),
                                 as_scaled(page, peak, unit)) };
}

static struct tile unit_tile(struct page *page, const struct unit *unit)
{
    return (struct tile){ capitalised(page, unit_name(unit)),
                          modelled(page, as_percent(page, unit->share)), "of the time busy" };
}

static void add_tiles(struct page *page, const struct kernel_result *kernel)
{
    const struct roofline_point *place = place_of(page, kernel);
    if (!place || place->projected)
        return;
    const struct unit *unit = limiting_unit(kernel) ? limiting_unit(kernel) : kernel->units.items;
    const struct resources *resources = kernel->resources;
    struct roofline_level home = roofline_home(place);
    struct tile tiles[] = {
        rate_tile(page, join(page, ", ", "arithmetic", WORD(arithmetic, place->kind)), place->rate,
                  place->peak, rate_unit(place->kind)),
        unit && units_explain(kernel)
            ? unit_tile(page, unit)
            : rate_tile(page, level_name(&home), home.rate, home.peak, "B/s"),
        { "Intensity", as_number(page, place->intensity), "operations a byte" },
        { "Occupancy", occupancy_figure(page, resources),
          counted(page, resources ? resources->registers : NAN, "register") },
    };
    if (kernel->target)
        tiles->value = modelled(page, tiles->value);
    page_tiles(page, tiles, COUNT(tiles));
}

struct usage {
    const char *label, *unit, *amount;
    double rate, peak;
    enum tone tone;
    bool named; /* by the verdict */
};

static void add_usage(struct table *table, struct usage usage, bool projected)
{
    struct page *page = table->page;
    /* Another device's ceilings say nothing about a time taken here. */
    double rate = projected ? NAN : usage.rate;
    table_row(table, usage.named ? ROW_STRONG : ROW_PLAIN);
    table_label(table, "", usage.label);
    table_bar(table, "", as_percent(page, rate / usage.peak), rate / usage.peak, usage.tone);
    table_name(table, "",
               join(page, projected ? " " : " of ",
                    projected ? "ceiling" : as_scaled(page, rate, usage.unit),
                    as_scaled(page, usage.peak, usage.unit)));
    table_name(table, "", usage.amount);
}

static void add_ceilings(struct page *page, const struct roofline_point *place, enum bound bound)
{
    struct table table = { page, "How near the ceilings" };
    bool balanced = bound == BOUND_BALANCED, integer = place->kind == ARITHMETIC_INT32;
    LIST_EACH (level, &place->levels) {
        bool home = level == place->levels.items, local = level->name == LEVEL_LOCAL;
        if (level->bytes == 0 ||
            (level->name == LEVEL_REQUESTED && level->bytes < 2 * roofline_home(place).bytes))
            continue;
        add_usage(&table,
                  (struct usage){ level_name(level), "B/s",
                                  phrase(page, home ? "%s moved" : "%s asked for",
                                         as_scaled(page, level->bytes, "B")),
                                  level->rate, level->peak, local ? TONE_LOCAL : TONE_MEMORY,
                                  local ? bound == BOUND_LOCAL_MEMORY
                                        : home && (bound == BOUND_MEMORY || balanced) },
                  place->projected);
    }
    if (place->operations != 0)
        add_usage(&table,
                  (struct usage){ WORD(arithmetic, place->kind), rate_unit(place->kind),
                                  as_scaled(page, place->operations, integer ? "IOP" : "FLOP"),
                                  place->rate, place->mix_peak, TONE_COMPUTE,
                                  bound == BOUND_COMPUTE || balanced },
                  place->projected);
    table_end(&table);
    if (place->projected)
        page_text(page, TEXT_CAPTION,
                  phrase(page, "under that roof the kernel would take at least %s",
                         as_time(page, place->least_s)));
}

static const char *traffic(struct page *page, double loaded, double stored)
{
    return join(page, ", ", amount_words(page, loaded, "B", "loaded"),
                amount_words(page, stored, "B", "stored"));
}

static const char *operations_words(struct page *page, const struct work *work)
{
    return join(page, ", ", amount_words(page, work->fp16, "", "fp16"),
                amount_words(page, work->fp32, "", "fp32"),
                amount_words(page, work->fp64, "", "fp64"),
                amount_words(page, work->integer, "", "integer"),
                amount_words(page, work->special, "", "special"),
                amount_words(page, work->atomics, "", "atomic"),
                amount_words(page, page->detailed ? work->barriers : 0, "", "barriers"));
}

static const char *against(struct page *page, const char *name, double rate, double peak,
                           const char *unit)
{
    return phrase(page, "%s %s of %s", name, as_scaled(page, rate > 0 ? rate : NAN, unit),
                  as_scaled(page, peak, unit));
}

static const char *rates_words(struct page *page, const struct roofline_point *place)
{
    struct roofline_level home = roofline_home(place);
    if (!place || place->projected)
        return "";
    return join(page, ", ",
                against(page, WORD(arithmetic, place->kind), place->rate, place->mix_peak,
                        rate_unit(place->kind)),
                against(page, level_name(&home), home.rate, home.peak, "B/s"));
}

/* What a long report has tables for, a short one says in a line. */
static void add_digests(struct table *table, const struct kernel_result *kernel)
{
    struct page *page = table->page;
    if (units_explain(kernel)) {
        table_fact(table, "timing", kernel->target ? "" : variants_words(page, kernel));
    } else if (kernel->units.count) {
        /* Shares of ceilings that are all far off do not rank the causes, as the variants do. */
        bool ranks = kernel->verdict.bound == BOUND_BALANCED || !limiting_unit(kernel) ||
                     limiting_unit(kernel) == kernel->units.items;
        table_fact(table, "busy", ranks ? units_words(page, kernel) : "");
        table_fact(table, "rates", rates_words(page, kernel->roofline));
    }
    const struct verdict_facts *facts = kernel->verdict.facts;
    bool known = *occupancy_figure(page, kernel->resources);
    bool unreached = known && facts && facts->waiting.shortage == SHORTAGE_ITEMS;
    table_fact(table, known ? "occupancy" : "resources",
               join(page, " ", unreached ? "with enough groups," : "",
                    occupancy_words(page, kernel->resources)));
    table_fact(table, "caches", hits_words(page, kernel->traffic));
}

static void add_work(struct page *page, const struct kernel_result *kernel)
{
    const struct work *work = &kernel->work;
    struct table table = { page, "Work in one launch" };
    if (!page->detailed)
        add_digests(&table, kernel);
    double intensity = kernel->roofline && !page->detailed ? kernel->roofline->intensity : NAN;
    table_fact(
        &table, "operations",
        join(page, "; ", operations_words(page, work),
             phrase(page, "intensity %s", as_number(page, intensity > 0 ? intensity : NAN))));
    table_fact(&table, "global",
               join(page, ", ", traffic(page, work->global_load_bytes, work->global_store_bytes),
                    amount_words(page, work->constant_load_bytes, "B", "constant"),
                    amount_words(page, work->footprint_bytes, "B", "distinct")));
    if (page->detailed || !units_explain(kernel))
        table_fact(&table, "local", traffic(page, work->local_load_bytes, work->local_store_bytes));
    table_fact(&table, "private",
               traffic(page, work->private_load_bytes, work->private_store_bytes));
    table_fact(&table, "images", traffic(page, work->image_load_bytes, work->image_store_bytes));
    table_fact(&table, "access", kernel->access ? access_words(page, kernel->access) : "");
    table_end(&table);
}

static void add_launch(struct page *page, const struct kernel_result *kernel)
{
    enum { SCALAR_BYTES = 16 };
    struct table table = { page, "Launch" };
    table_fact(&table, "source", kernel->launch->source);
    table_fact(&table, "options", kernel->launch->options);
    LIST_EACH (arg, &kernel->launch->args)
        if (arg->bytes > SCALAR_BYTES)
            table_fact(&table, join(page, " ", "argument", arg->name),
                       join(page, ", ", as_scaled(page, arg->bytes, "B"),
                            arg->inferred ? "sized from its addresses" : ""));
    table_fact(&table, "copying in and out",
               as_time(page, kernel->transfer ? kernel->transfer->seconds : NAN));
    table_end(&table);
}

static void add_warnings(struct page *page, const struct kernel_result *kernel)
{
    bool projected = kernel->roofline && kernel->roofline->projected;
    double copying = kernel->transfer && !projected ? kernel->transfer->seconds : NAN;
    if (copying > kernel->time.median_s)
        page_note(page, "note",
                  phrase(page,
                         "Copying the buffers in and out would take %s, %s times the kernel: keep "
                         "them on the device.",
                         as_time(page, copying), as_number(page, copying / kernel->time.median_s)));
    LIST_EACH (buffer, &kernel->depends_on_data)
        page_note(page, "note",
                  phrase(page,
                         "The result depends on the data: `%s` steers addresses or branches and "
                         "holds generated values.",
                         *buffer));
    if (kernel->target)
        page_note(page, "note",
                  phrase(page, "On the device in use it took %s, which says nothing of the target.",
                         as_time(page, kernel->time.median_s)));
    else if (kernel->time.spread > notable)
        page_note(page, "note",
                  "The times vary widely; close other programs or give a larger --budget.");
}

void add_replayed(struct page *page, const struct kernel_result *kernel)
{
    const struct replayed_launch *replayed = kernel->profile ? kernel->profile->replayed : NULL;
    if (replayed)
        page_note(
            page, "replayed",
            join(page, "",
                 phrase(page, "launch %s of %s", as_integer(page, replayed->launch),
                        as_integer(page, kernel->launches)),
                 phrase(page, ", which took %s in the program", as_time(page, replayed->time_s)),
                 phrase(page, "; saved as %s", replayed->saved)));
}

/* A short report has room only for the witness that the verdict rests on. */
static void add_evidence(struct page *page, const struct kernel_result *kernel, enum bound bound)
{
    bool by_units = units_explain(kernel);
    if (by_units)
        add_units(page, kernel);
    if (isfinite(kernel->time.median_s) && !kernel->target && (page->detailed || !by_units))
        add_variants(page, kernel, bound);
    if (page->detailed && !by_units)
        add_units(page, kernel);
    if (kernel->roofline && !kernel->units.count)
        add_ceilings(page, kernel->roofline, bound);
}

static void add_roofline(struct page *page, const clroof_result *result,
                         const struct kernel_result *kernel)
{
    bool room = page->detailed || page->source || !kernel->units.count;
    if (kernel->roofline && !(result && draw_roofline(page, result)) && room)
        page_figure(page,
                    (struct figure){ .sketch = sketch_roofline(page, place_of(page, kernel)) });
}

void add_kernel(struct page *page, const clroof_result *result, const struct kernel_result *kernel)
{
    const struct kernel_result *analysis = analysis_of(kernel);
    add_verdict(page, kernel);
    add_tiles(page, analysis);
    /* The findings stand where the eye falls: at the top of a long report, or above the prompt. */
    if (page->detailed)
        add_findings(page, kernel);
    add_evidence(page, analysis, kernel->verdict.bound);
    add_roofline(page, result, analysis);
    if (page->detailed) {
        add_resources(page, analysis->resources);
        add_traffic(page, analysis);
    }
    add_work(page, analysis);
    if (page->detailed || page->source)
        add_traffic_by_line(page, analysis);
    add_source(page, analysis);
    if (analysis->access)
        add_accesses(page, analysis->access, result ? 16 : 3);
    if (!page->detailed)
        add_findings(page, kernel);
    else if (analysis->launch)
        add_launch(page, analysis);
    add_replayed(page, kernel);
    add_warnings(page, analysis);
    add_notes(page, "note", &kernel->notes);
}
