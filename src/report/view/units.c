#include "report/view/units.h"

#include "report/plot/roofline.h"
#include "report/view/terms.h"
#include "report/view/traffic.h"

static const struct {
    const char *name;
    enum tone tone;
} kinds[] = {
    [LIMITER_COMPUTE] = { "arithmetic", TONE_COMPUTE },
    [LIMITER_LOCAL] = { "local memory", TONE_LOCAL },
    [LIMITER_L1] = { "L1", TONE_MEMORY },
    [LIMITER_L2] = { "L2", TONE_MEMORY },
    [LIMITER_DRAM] = { "DRAM", TONE_MEMORY },
    [LIMITER_LAUNCH] = { NULL },
};

const char *unit_name(const struct unit *unit)
{
    return unit_is_l3(unit) ? "L3" : either(kinds[unit->name].name, "");
}

bool units_explain(const struct kernel_result *kernel)
{
    static const double busy = 0.5;
    const struct unit *unit = limiting_unit(kernel);
    if (!kernel->units.count || kernel->target)
        return kernel->units.count > 0;
    return unit ? unit->share >= busy && kernel->verdict.bound != BOUND_BALANCED
                : kernel->verdict.limiter == LIMITER_LATENCY;
}

static const char *arithmetic_words(struct page *page, const struct kernel_result *kernel)
{
    const struct roofline_point *place = kernel->roofline;
    if (!place || !(place->operations > 0))
        return "";
    const char *unit = place->kind == ARITHMETIC_INT32 ? "IOP" : "FLOP";
    return join(page, ", ", as_scaled(page, place->operations, unit),
                as_scaled(page, kernel->target ? NAN : place->rate, rate_unit(place->kind)));
}

static enum depth depth_of(const struct unit *unit)
{
    if (unit_is_l3(unit))
        return DEPTH_L3;
    return unit->name == LIMITER_L1 ? DEPTH_L1 : unit->name == LIMITER_L2 ? DEPTH_L2 : DEPTH_DRAM;
}

static const char *load_words(struct page *page, const struct kernel_result *kernel,
                              const struct unit *unit)
{
    if (unit->name == LIMITER_COMPUTE)
        return arithmetic_words(page, kernel);
    if (unit->name == LIMITER_LOCAL)
        return moved_words(page, kernel->work.local_load_bytes, kernel->work.local_store_bytes);
    struct level_traffic level = traffic_at(kernel->traffic, depth_of(unit));
    return moved_words(page, level.read_bytes, level.write_bytes);
}

static const char *lines_words(struct page *page, const struct kernel_result *kernel,
                               const struct unit *unit)
{
    const char *words = "";
    LIST_EACH (line, &unit->lines)
        words = join(page, ", ", words,
                     phrase(page, "%s (~%s)", line_words(page, kernel, line->place),
                            as_percent(page, line->share)));
    return words;
}

static void add_unit(struct table *table, const struct kernel_result *kernel,
                     const struct unit *unit)
{
    struct page *page = table->page;
    bool long_form = page->detailed;
    bool named = unit == limiting_unit(kernel) && units_explain(kernel);
    table_row(table, named ? ROW_STRONG : ROW_PLAIN);
    table_label(table, long_form ? "unit" : "", unit_name(unit));
    table_bar(table, long_form ? "busy" : "", modelled(page, as_percent(page, unit->share)),
              unit->share, kinds[unit->name].tone);
    if (!long_form) {
        table_name(table, "", load_words(page, kernel, unit));
        return;
    }
    table_figure(table, "needs", modelled(page, as_time(page, unit->least_s)));
    table_name(table, "busiest part", unit->part);
    table_words(table, "mostly for", lines_words(page, kernel, unit));
}

static const char *limiter_words(struct page *page, const struct kernel_result *kernel,
                                 const struct unit *unit)
{
    bool global = kinds[unit->name].tone == TONE_MEMORY && !unit->part;
    const char *rate = global ? rate_words(page, kernel, depth_of(unit)) : "";
    if (kernel->next_step && kernel->next_step->lines.count)
        return phrase(page, "%s moves %s", unit_name(unit), rate);
    const char *lines = lines_words(page, kernel, unit);
    return either(phrase(page, "%s moves %s, for %s", unit_name(unit), rate, lines),
                  phrase(page, "%s works for %s", unit_name(unit), lines));
}

/* Of units that are level, the one that the verdict names comes first. */
void add_units(struct page *page, const struct kernel_result *kernel)
{
    const struct unit *named = units_explain(kernel) ? limiting_unit(kernel) : NULL;
    struct table table = { page, "How busy each unit is" };
    if (named)
        add_unit(&table, kernel, named);
    LIST_EACH (unit, &kernel->units)
        if (unit != named)
            add_unit(&table, kernel, unit);
    if (!table_end(&table))
        return;
    if (page->detailed)
        page_text(
            page, TEXT_CAPTION,
            units_explain(kernel)
                ? "each is the time that the unit needs at its ceiling, over the kernel's"
                : "these are least times, at the ceilings; the verdict rests on the variants");
    else if (named)
        page_text(page, TEXT_CAPTION, limiter_words(page, kernel, named));
}

const char *units_words(struct page *page, const struct kernel_result *kernel)
{
    const char *words = "";
    LIST_EACH (unit, &kernel->units)
        words = join(page, ", ", words,
                     phrase(page, "%s ~%s", unit_name(unit), as_percent(page, unit->share)));
    return words;
}
