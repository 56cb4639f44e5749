#include "report/view/roof.h"

#include "report/plot/chart.h"
#include "report/view/pictures.h"
#include "report/view/terms.h"

static void add_headline(struct page *page, const struct roof *roof)
{
    double flops = roof->flops.fp32, dram = roof->bandwidth.dram;
    const char *headline = phrase(page, "%s in fp32, and %s from DRAM",
                                  as_scaled(page, flops, "FLOP/s"), as_scaled(page, dram, "B/s"));
    const char *reason = phrase(
        page,
        "a kernel needs %s operations for each byte from DRAM to reach the arithmetic ceiling",
        as_number(page, flops / dram));
    page_banner(page, (struct banner){ TONE_MEMORY, "", headline, reason });
    const struct tile tiles[] = {
        { "fp64", as_scaled(page, roof->flops.fp64, "FLOP/s") },
        { "int32", as_scaled(page, roof->int_ops.int32, "IOP/s") },
        { "Local memory", as_scaled(page, roof->bandwidth.local, "B/s") },
        { "Empty launch", as_time(page, roof->launch_s) },
    };
    page_tiles(page, tiles, COUNT(tiles));
}

enum { TYPES = 5 };

/* One figure of each type's operation_rates. */
#define EACH_TYPE(rates, member)                                                                   \
    {                                                                                              \
        (rates).fp16.member, (rates).fp32.member, (rates).fp64.member, (rates).int32.member,       \
            (rates).int64.member                                                                   \
    }

static void add_arithmetic(struct page *page, const struct roof *roof)
{
    static const char *const types[TYPES] = { "fp16", "fp32", "fp64", "int32", "int64" };
    const struct row {
        const char *label;
        double figures[TYPES];
        const char *unit;
    } rows[] = {
        { "ceiling",
          { roof->flops.fp16, roof->flops.fp32, roof->flops.fp64, roof->int_ops.int32,
            roof->int_ops.int64 } },
        { "multiply-add", EACH_TYPE(roof->operations, multiply_add) },
        { "accumulate", EACH_TYPE(roof->operations, accumulate) },
        { "add", EACH_TYPE(roof->operations, add) },
        { "bits", EACH_TYPE(roof->operations, bits) },
        { "mixed", EACH_TYPE(roof->operations, mixed) },
        { "divide", EACH_TYPE(roof->operations, divide) },
        { "native divide", EACH_TYPE(roof->operations, native_divide) },
        { "sqrt", EACH_TYPE(roof->operations, sqrt) },
        { "native sqrt", EACH_TYPE(roof->operations, native_sqrt) },
        { "exp", EACH_TYPE(roof->operations, exp) },
        { "native exp", EACH_TYPE(roof->operations, native_exp) },
        { "sin", EACH_TYPE(roof->operations, sin) },
        { "native sin", EACH_TYPE(roof->operations, native_sin) },
        { "latency", EACH_TYPE(roof->operations, latency_s), "s" },
    };
    struct table table = { page, "Arithmetic" };
    for (const struct row *row = rows; row < rows + COUNT(rows); row++) {
        double any = NAN;
        for (size_t i = 0; i < TYPES; i++)
            any = plus(any, row->figures[i]);
        if (isnan(any))
            continue;
        table_row(&table, ROW_PLAIN);
        table_label(&table, "arithmetic", row->label);
        for (size_t i = 0; i < TYPES; i++)
            table_figure(&table, types[i],
                         as_scaled(page, row->figures[i], either(row->unit, "OP/s")));
    }
    if (table_end(&table))
        page_text(page, TEXT_CAPTION,
                  "a multiply-add counts as 2 in the ceiling and the mix, and elsewhere as 1");
}

struct memory_row {
    const char *label;
    enum tone tone; /* plain for one way of using the row above */
    double bandwidth, latency_s, bytes;
};

static void add_memory(struct page *page, const struct roof *roof)
{
    const struct memory_row fixed[] = {
        { "DRAM", TONE_MEMORY, roof->bandwidth.dram, roof->latency.dram_s },
        { "DRAM read", TONE_PLAIN, roof->dram.read },
        { "DRAM write", TONE_PLAIN, roof->dram.write },
        { "DRAM copy", TONE_PLAIN, roof->dram.copy },
        { "DRAM triad", TONE_PLAIN, roof->dram.triad },
        { "DRAM update", TONE_PLAIN, roof->dram.update },
        { "local", TONE_LOCAL, roof->bandwidth.local, roof->latency.local_s },
        { "constant", TONE_BALANCED, roof->bandwidth.constant },
        { "constant, scattered", TONE_PLAIN, roof->bandwidth.constant_scattered },
        { "image", TONE_GOOD, roof->bandwidth.image },
    };
    LIST(struct memory_row) rows = { 0 };
    for (size_t i = 0; i < roof->caches.count; i++) {
        const struct roof_cache *cache = &roof->caches.items[i];
        LIST_ADD(&page->arena, &rows,
                 { cache_name(page, roof, i), TONE_MEMORY, cache->bandwidth, cache->latency_s,
                   cache->bytes });
        if (isfinite(cache->write))
            LIST_ADD(
                &page->arena, &rows,
                { phrase(page, "%s write", cache_name(page, roof, i)), TONE_PLAIN, cache->write });
    }
    for (size_t i = 0; i < COUNT(fixed); i++)
        if (isfinite(fixed[i].bandwidth))
            LIST_ADD(&page->arena, &rows, fixed[i]);
    double fastest = 0;
    LIST_EACH (row, &rows)
        fastest = fmax(fastest, row->bandwidth);
    struct table table = { page, "Memory" };
    LIST_EACH (row, &rows) {
        table_row(&table, row->tone == TONE_PLAIN ? ROW_FAINT : ROW_PLAIN);
        table_label(&table, "memory", row->label);
        table_bar(&table, "bandwidth", as_scaled(page, row->bandwidth, "B/s"),
                  row->bandwidth / fastest, row->tone);
        table_figure(&table, "holds", row->bytes > 0 ? as_scaled(page, row->bytes, "B") : "");
        table_figure(&table, "latency", row->latency_s > 0 ? as_time(page, row->latency_s) : "");
    }
    table_end(&table);
}

static const char *cost_words(struct page *page, const struct transfer_cost *cost)
{
    return join(page, " + ", as_time(page, cost->fixed_s),
                cost->zero_copy ? "no copy" : as_scaled(page, cost->rate, "B/s"));
}

static void add_method(struct table *table, const char *label, const struct transfer_costs *costs)
{
    const char *to = cost_words(table->page, &costs->to_device),
               *from = cost_words(table->page, &costs->from_device);
    if (!*to && !*from)
        return;
    table_row(table, ROW_PLAIN);
    table_label(table, "transfer", label);
    table_figure(table, "to the device", to);
    table_figure(table, "from the device", from);
}

static void add_transfers(struct page *page, const struct roof_transfers *transfers)
{
    struct table table = { page, "Transfers: a fixed cost and a rate" };
    add_method(&table, "pageable", &transfers->pageable);
    add_method(&table, "pinned", &transfers->pinned);
    add_method(&table, "map", &transfers->map);
    add_method(&table, "host pointer", &transfers->host_ptr);
    add_method(&table, "SVM, coarse", &transfers->svm_coarse);
    add_method(&table, "SVM, fine", &transfers->svm_fine);
    add_method(&table, "USM", &transfers->usm);
    table_end(&table);
}

static void add_overheads(struct page *page, const struct roof *roof)
{
    const struct {
        const char *label;
        double figure;
        const char *unit;
    } facts[] = {
        { "empty kernel", roof->launch_s, "s" },
        { "launched back to back", roof->launch.back_to_back_s, "s" },
        { "launched and waited for", roof->launch.waited_s, "s" },
        { "from queue to start", roof->launch.queued_s, "s" },
        { "work-groups started", roof->launch.groups_per_s, "/s" },
        { "barrier", roof->latency.barrier_s, "s" },
        { "global atomics", roof->atomics.global, "OP/s" },
        { "global atomics, one word", roof->atomics.global_contended, "OP/s" },
        { "local atomics", roof->atomics.local, "OP/s" },
        { "local atomics, one word", roof->atomics.local_contended, "OP/s" },
        { "granule of global memory", roof->geometry.granule_bytes, "B" },
        { "banks of local memory", roof->geometry.banks },
        { "width of a bank", roof->geometry.bank_bytes, "B" },
        { "work-items in lockstep", roof->geometry.lanes },
    };
    struct table table = { page, "Overheads and geometry" };
    for (size_t i = 0; i < COUNT(facts); i++)
        table_fact(&table, facts[i].label, as_scaled(page, facts[i].figure, facts[i].unit));
    for (size_t i = 0; i < roof->caches.count; i++) {
        const char *name = cache_name(page, roof, i);
        table_fact(&table, phrase(page, "scattered loads from %s", name),
                   as_scaled(page, roof->caches.items[i].scattered_reads, "/s"));
        table_fact(&table, phrase(page, "scattered stores to %s", name),
                   as_scaled(page, roof->caches.items[i].scattered_writes, "/s"));
    }
    table_end(&table);
}

static void draw_curve(struct page *page, const char *heading, struct chart chart,
                       const bandwidth_curve *curve)
{
    chart.series_count = 1;
    LIST_EACH (point, curve)
        LIST_ADD(&page->arena, &chart.series->points, { point->bytes, point->bandwidth });
    page_figure(page, (struct figure){ heading, paint_chart, &chart });
}

static void draw_working_sets(struct page *page, const struct roof *roof)
{
    struct chart chart = { { "Working set", "B", SCALE_LOG2 },
                           { "Bandwidth", "B/s", SCALE_LOG10 } };
    for (size_t i = 0; i < roof->caches.count; i++)
        LIST_ADD(&page->arena, &chart.guides,
                 { cache_name(page, roof, i), roof->caches.items[i].bytes });
    draw_curve(page, "Reading a growing working set", chart, &roof->working_sets);
}

static void draw_geometry(struct page *page, const struct roof *roof)
{
    struct chart strides = { { "Stride", "B", SCALE_LOG2 }, { "Bandwidth", "B/s" } };
    struct chart offsets = { { "Offset", "B" }, strides.y };
    draw_curve(page, "Global memory against stride", strides, &roof->geometry.strides);
    draw_curve(page, "Global memory against offset", offsets, &roof->geometry.offsets);
    draw_curve(page, "Local memory against stride", strides, &roof->geometry.local_strides);
}

static void add_intensities(struct page *page, const struct roof *roof)
{
    struct table table = { page, "One kernel with more and more arithmetic" };
    struct chart chart = { { "Arithmetic intensity (operations a byte)", NULL, SCALE_LOG10 },
                           { "FLOP/s", "", SCALE_LOG10 },
                           { { "measured" }, { "the roof" } },
                           2 };
    LIST_EACH (point, &roof->intensity) {
        LIST_ADD(&page->arena, &chart.series[0].points, { point->intensity, point->rate });
        LIST_ADD(&page->arena, &chart.series[1].points, { point->intensity, point->attainable });
    }
    if (page_figure(page, (struct figure){ table.heading, paint_chart, &chart }))
        return;
    LIST_EACH (point, &roof->intensity) {
        table_row(&table, ROW_PLAIN);
        table_figure(&table, "one kernel, FLOP a byte", as_number(page, point->intensity));
        table_figure(&table, "rate", as_scaled(page, point->rate, "FLOP/s"));
        table_figure(&table, "of the roof", as_percent(page, point->rate / point->attainable));
    }
    table_end(&table);
}

static void show_roof(struct page *page, const clroof_result *result)
{
    const struct roof *roof = result->roof;
    add_title(page, result, "The roof", "");
    if (!roof)
        return;
    add_headline(page, roof);
    add_notes(page, "note", &roof->notes);
    draw_roofline(page, result);
    add_arithmetic(page, roof);
    add_memory(page, roof);
    draw_working_sets(page, roof);
    add_transfers(page, &roof->transfers);
    add_overheads(page, roof);
    draw_geometry(page, roof);
    add_intensities(page, roof);
    add_excuses(page, "skipped", &roof->skipped, SIZE_MAX);
    page_note(page, "help", roof->full ? "" : "`clroof roof --full` measures the rest");
}

const struct view roof_view = { show_roof };
