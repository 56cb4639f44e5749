#include "report/view/kernel.h"

#include "report/plot/sketch.h"
#include "report/view/access.h"
#include "report/view/pictures.h"
#include "report/view/source.h"
#include "report/view/terms.h"

/* A share of the time by which it must differ, or vary, to be worth a word. */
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
    struct banner banner = { outcome->tone, as_time(page, time_of(kernel)), outcome->headline };
    if (*banner.figure) {
        const char *level =
            verdict->level ? level_name(&(struct roofline_level){ verdict->level }) : "";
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

static void add_tiles(struct page *page, const struct roofline_point *place)
{
    struct roofline_level home = roofline_home(place);
    const struct tile tiles[] = {
        rate_tile(page, join(page, ", ", "arithmetic", WORD(arithmetic, place->kind)), place->rate,
                  place->peak, rate_unit(place->kind)),
        rate_tile(page, level_name(&home), home.rate, home.peak, "B/s"),
        { "Intensity", as_number(page, place->intensity), "operations a byte" },
    };
    page_tiles(page, tiles, COUNT(tiles));
}

static const char *timing_words(struct page *page, const struct timing *time)
{
    return join(page, ", ", phrase(page, "±%s", as_percent(page, time->spread)),
                counted(page, time->samples, "run"), time->cold.yes ? "cold" : "",
                page->detailed && time->steady.known && !time->steady.yes ? "not steady" : "",
                time->clock == TIMED_BY_HOST ? "host clock" : "");
}

static void add_variants(struct page *page, const struct kernel_result *kernel, enum bound bound)
{
    const struct variant_times *all = &kernel->variants;
    double whole = kernel->time.median_s, longest = whole;
    bool local = plus(kernel->work.local_load_bytes, kernel->work.local_store_bytes) > 0;
    bool balanced = bound == BOUND_BALANCED;
    const struct row {
        const char *label;
        const struct variant_time *time;
        enum tone tone;
        bool named; /* by the verdict */
        bool idle;  /* it would say nothing that the row above does not */
    } rows[] = {
        { "rewritten", &all->control, TONE_PLAIN,
          .idle = fabs(all->control.median_s / whole - 1) < notable },
        { "memory only", &all->memory, local ? TONE_LOCAL : TONE_MEMORY,
          bound == BOUND_MEMORY || bound == BOUND_LOCAL_MEMORY || balanced },
        { "global only", &all->global, TONE_MEMORY, .idle = !local },
        { "math only", &all->math, TONE_COMPUTE, bound == BOUND_COMPUTE || balanced },
        { "steering", &all->steering, TONE_COMPUTE,
          .idle = !(all->steering.median_s >= whole / 4) || all->steering.set_aside },
        { "empty", &all->empty, TONE_WARN, bound == BOUND_LAUNCH },
    };
    for (const struct row *row = rows; row < rows + COUNT(rows); row++)
        longest = row->time->set_aside ? longest : fmax(longest, row->time->median_s);
    struct table table = { page, "Where the time goes" };
    table_row(&table, ROW_PLAIN);
    table_label(&table, "", "kernel");
    table_bar(&table, "", as_time(page, whole), whole / longest, TONE_PLAIN);
    table_words(&table, "", timing_words(page, &kernel->time));
    const char *reasons = "";
    for (const struct row *row = rows; row < rows + COUNT(rows); row++) {
        double seconds = row->time->median_s;
        const char *aside = row->time->set_aside;
        if (row->idle || (isnan(seconds) && !aside))
            continue;
        table_row(&table, aside ? ROW_FAINT : row->named ? ROW_STRONG : ROW_PLAIN);
        table_label(&table, "", row->label);
        table_bar(&table, "", as_time(page, seconds), seconds / longest,
                  aside ? TONE_PLAIN : row->tone);
        table_words(&table, "", aside ? "set aside" : "");
        reasons =
            join(page, " ", reasons, sentence(page, phrase(page, "%s: %s", row->label, aside)));
    }
    table_end(&table);
    page_text(page, TEXT_CAPTION, reasons);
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

static const char *amount(struct page *page, double count, const char *unit, const char *what)
{
    return count > 0 ? phrase(page, "%s %s", as_scaled(page, count, unit), what) : "";
}

static const char *traffic(struct page *page, double loaded, double stored)
{
    return join(page, ", ", amount(page, loaded, "B", "loaded"),
                amount(page, stored, "B", "stored"));
}

static void add_work(struct page *page, const struct kernel_result *kernel)
{
    const struct work *work = &kernel->work;
    struct table table = { page, "Work in one launch" };
    table_fact(
        &table, "operations",
        join(page, ", ", amount(page, work->fp16, "", "fp16"), amount(page, work->fp32, "", "fp32"),
             amount(page, work->fp64, "", "fp64"), amount(page, work->integer, "", "integer"),
             amount(page, work->special, "", "special"), amount(page, work->atomics, "", "atomic"),
             amount(page, page->detailed ? work->barriers : 0, "", "barriers")));
    table_fact(&table, "global",
               join(page, ", ", traffic(page, work->global_load_bytes, work->global_store_bytes),
                    amount(page, work->constant_load_bytes, "B", "constant"),
                    amount(page, work->footprint_bytes, "B", "distinct")));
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
    if (kernel->time.spread > notable)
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

void add_kernel(struct page *page, const clroof_result *result, const struct kernel_result *kernel)
{
    const struct kernel_result *analysis = analysis_of(kernel);
    const struct roofline_point *place = analysis->roofline;
    add_verdict(page, kernel);
    if (place && !place->projected)
        add_tiles(page, place);
    /* The findings stand where the eye falls: at the top of a long report, or above the prompt. */
    if (page->detailed)
        add_findings(page, kernel);
    if (isfinite(analysis->time.median_s))
        add_variants(page, analysis, kernel->verdict.bound);
    if (place) {
        add_ceilings(page, place, kernel->verdict.bound);
        if (!result || !draw_roofline(page, result))
            page_figure(page, (struct figure){ .sketch = sketch_roofline(page, place) });
    }
    add_work(page, analysis);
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
