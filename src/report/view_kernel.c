/* One kernel: its verdict, then the evidence, then the source. */
#include <math.h>

#include "result/finding.h"
#include "report/escape.h"
#include "report/views.h"

static const char *best_fix(struct page *page, const json_t *kernel)
{
    double fix = largest_of(get(kernel, "findings"), "speedup"),
           most = get_number(kernel, "verdict.gain");
    if (fix >= LEAST_GAIN)
        return say(page, "one fix makes it %s faster", show_times(fix).s);
    return most >= LEAST_GAIN ? say(page, "at best %s faster", show_times(most).s) : "";
}

static void show_verdict(struct page *page, const json_t *kernel)
{
    const struct bound *bound = bound_of(kernel);
    const char *headline = bound->headline, *level = get_string(kernel, "verdict.level");
    if (same(bound->key, "memory") && (same(level, "dram") || same(level, "cache")))
        headline = say(page, "%s, in %s", headline, same(level, "dram") ? "DRAM" : "cache");
    const char *reason = has_failed(kernel) ? "" : get_string(kernel, "verdict.reason");
    if (same(bound->key, "unknown") && isnan(get_number(kernel, "time.median_s"))) {
        double findings = (double)json_array_size(get(kernel, "findings"));
        headline = joined(page, "Not timed", "; ",
                          findings > 0 ? counted(page, findings, "finding", "findings") : "");
        reason = "";
    }
    page_verdict(page, bound->tone, joined(page, headline, "; ", best_fix(page, kernel)),
                 sentence(page, reason));
    page_code(page, get_string(kernel, "error"));
    page_caption(page, around(page, "The result depends on the data: generated values in `",
                              list_words(page, get(analysis_of(kernel), "depends_on_data"), "`, `"),
                              "` steer addresses or branches."));
}

static const char *time_remark(struct page *page, const json_t *time)
{
    const char *remark =
        joined(page, around(page, "±", known(page, show_percent(get_number(time, "spread"))), ""),
               ", ", counted(page, get_number(time, "samples"), "sample", "samples"));
    remark = joined(page, remark, ", ", json_is_false(get(time, "steady")) ? "not steady" : "");
    remark = joined(page, remark, ", ", get_flag(time, "cold") ? "cold caches" : "");
    return joined(page, remark, ", ", same(get_string(time, "clock"), "host") ? "host clock" : "");
}

static const char *of_peak(struct page *page, double rate, double peak, const char *unit)
{
    return joined(page, known(page, show_percent(rate / peak)), " of ",
                  known(page, show_scaled(peak, unit)));
}

static void show_tiles(struct page *page, const json_t *kernel)
{
    const json_t *place = get(kernel, "roofline"), *level = get(place, "levels.0");
    const char *unit = rate_unit(kernel);
    /* Another device's ceilings say nothing about a time taken here. */
    bool projected = get_flag(place, "projected");
    double rate = projected ? NAN : get_number(place, "rate");
    double bytes = projected ? NAN : get_number(level, "rate");
    const struct tile tiles[] = {
        { "Time", known(page, show_time(get_number(kernel, "time.median_s"))),
          time_remark(page, get(kernel, "time")) },
        { "At best, projected",
          known(page, show_time(projected ? get_number(place, "least_s") : NAN)),
          "under the other device's roof" },
        { joined(page, "Arithmetic", ", ", get_string(place, "kind")),
          rate == 0 ? "none" : known(page, show_scaled(rate, unit)),
          rate == 0 ? "" : of_peak(page, rate, get_number(place, "peak"), unit) },
        { level_words(level), known(page, show_scaled(bytes, "B/s")),
          of_peak(page, bytes, get_number(level, "peak"), "B/s") },
        { "Intensity", known(page, show_number(get_number(place, "intensity"))),
          "operations a byte" },
    };
    page_tiles(page, tiles, COUNT(tiles));
}

static void show_variants(struct page *page, const json_t *kernel)
{
    static const struct {
        const char *path, *name, *tone;
    } variants[] = {
        { "time", "Whole kernel", "whole" },
        { "variants.control", "Rewritten whole", "plain" },
        { "variants.memory", "Memory only", "local" },
        { "variants.global", "Global only", "memory" },
        { "variants.math", "Arithmetic only", "compute" },
        { "variants.empty", "Empty kernel", "launch" },
    };
    double longest = 0, times[COUNT(variants)];
    bool local = sum_of(kernel, "work.local_load_bytes work.local_store_bytes") > 0;
    size_t timed = 0;
    for (size_t i = 0; i < COUNT(variants); i++) {
        times[i] = get_number(get(kernel, variants[i].path), "median_s");
        /* These two are shown only where they say something that the row above does not. */
        if ((same(variants[i].path, "variants.control") && fabs(times[i] / times[0] - 1) < 0.1) ||
            (same(variants[i].path, "variants.global") && !local))
            times[i] = NAN;
        longest = fmax(longest, times[i]);
        timed += isfinite(times[i]);
    }
    struct table table = { page };
    const char *remarks = "";
    for (size_t i = 0; timed > 1 && i < COUNT(variants); i++) {
        const char *aside = get_string(get(kernel, variants[i].path), "set_aside");
        remarks =
            joined(page, remarks, " ",
                   sentence(page, around(page, say(page, "%s is set aside: ", variants[i].name),
                                         aside, "")));
        if (isnan(times[i]))
            continue;
        table_row(&table, *aside ? "aside" : NULL);
        table_name(&table, "Variant", variants[i].name);
        const char *tone = same(variants[i].tone, "local") && !local ? "memory" : variants[i].tone;
        table_bar(&table, "Time", show_time(times[i]), times[i] / longest, *aside ? "plain" : tone);
    }
    table_end(&table, "Where the time goes");
    page_caption(page, remarks);
    if (json_is_false(get(kernel, "variants.control.matches")))
        page_caption(page, "The rewritten kernel's output differs from the original's.");
}

static void add_ceiling(struct table *table, const char *name, double rate, double peak,
                        const char *unit, const char *tone)
{
    if (!(rate > 0 && peak > 0))
        return;
    table_row(table, NULL);
    table_name(table, "Ceiling", name);
    table_figure(table, "Rate", show_scaled(rate, unit));
    table_bar(table, "Share reached", show_percent(rate / peak), rate / peak, tone);
}

static void show_ceilings(struct page *page, const json_t *kernel)
{
    const json_t *place = get(kernel, "roofline"), *level;
    if (get_flag(place, "projected"))
        return;
    struct table table = { page };
    size_t i;
    json_array_foreach (get(place, "levels"), i, level)
        add_ceiling(&table, level_words(level), get_number(level, "rate"),
                    get_number(level, "peak"), "B/s",
                    same(get_string(level, "name"), "local") ? "local" : "memory");
    double rate = get_number(place, "rate"), peak = get_number(place, "peak");
    add_ceiling(&table, joined(page, get_string(place, "kind"), " ", "peak"), rate, peak,
                rate_unit(kernel), "compute");
    if (get_number(place, "mix_peak") < 0.95 * peak)
        add_ceiling(&table, "For its own mix", rate, get_number(place, "mix_peak"),
                    rate_unit(kernel), "compute");
    table_end(&table, "How near the ceilings");
}

static const char *gain_words(struct page *page, const json_t *finding)
{
    double gain = get_number(finding, "speedup");
    return isnan(gain)            ? ""
           : gain < LEAST_GAIN    ? "costs nothing here"
           : get(finding, "line") ? say(page, "%s faster if fixed", show_times(gain).s)
                                  : say(page, "up to %s faster", show_times(gain).s);
}

void show_finding(struct page *page, const json_t *finding, bool in_place)
{
    const char *gain = gain_words(page, finding), *rule = get_string(finding, "rule");
    const char *where = joined(page, place_words(page, finding), " · ", rule);
    where = joined(page, where, " · ", around(page, "", get_string(finding, "model"), " model"));
    const char *message = get_string(finding, "message");
    if (page->format == CLROOF_HTML) {
        bool harmless = same(get_string(finding, "severity"), "note");
        markup(page->out, "<div class=\"finding %s\">", harmless ? "plain" : "warn");
        if (*gain)
            markup(page->out, "<span class=\"badge %s\">%s</span>", harmless ? "plain" : "good",
                   gain);
        page_paragraph(page, sentence(page, message));
    } else {
        page_verdict(page, "", joined(page, sentence(page, message), " ", sentence(page, gain)),
                     "");
    }
    if (!in_place)
        page_paragraph(page, sentence(page, list_words(page, get(finding, "notes"), "; ")));
    page_paragraph(page, sentence(page, around(page, "Fix: ", get_string(finding, "help"), "")));
    page_caption(page, in_place ? "" : where);
    page_layout(page, "</div>\n");
}

void show_findings(struct page *page, const json_t *findings)
{
    page_heading(page, json_array_size(findings) ? "Findings" : "");
    size_t i;
    const json_t *finding;
    json_array_foreach (findings, i, finding)
        show_finding(page, finding, false);
}

static void show_counts(struct page *page, const json_t *kernel)
{
    static const char *const counts[][3] = {
        { "fp16 operations", "fp16", "" },
        { "fp32 operations", "fp32", "" },
        { "fp64 operations", "fp64", "" },
        { "Integer operations", "int", "" },
        { "Special functions", "special", "" },
        { "Global loads", "global_load_bytes", "B" },
        { "Global stores", "global_store_bytes", "B" },
        { "Distinct bytes", "footprint_bytes", "B" },
        { "Local loads", "local_load_bytes", "B" },
        { "Local stores", "local_store_bytes", "B" },
        { "Constant loads", "constant_load_bytes", "B" },
        { "Image reads", "image_load_bytes", "B" },
        { "Image writes", "image_store_bytes", "B" },
        { "Atomics", "atomics", "" },
        { "Barriers", "barriers", "" },
    };
    struct table table = { page };
    for (size_t i = 0; i < COUNT(counts); i++) {
        double count = get_number(get(kernel, "work"), counts[i][1]);
        table_fact(&table, counts[i][0],
                   count > 0 ? known(page, show_scaled(count, counts[i][2])) : "");
    }
    table_end(&table, "Work in one launch");
}

static void show_launch(struct page *page, const json_t *kernel)
{
    enum { SCALAR_BYTES = 16 };
    const json_t *launch = get(kernel, "launch"), *argument;
    struct table table = { page };
    table_fact(&table, "Source", get_string(launch, "source"));
    table_fact(&table, "Options", get_string(launch, "options"));
    table_fact(&table, "Shape", shape_words(page, launch));
    size_t i;
    json_array_foreach (get(launch, "args"), i, argument)
        if (get_number(argument, "bytes") > SCALAR_BYTES)
            table_fact(&table, say(page, "Argument %s", get_string(argument, "name")),
                       around(page, "",
                              known(page, show_scaled(get_number(argument, "bytes"), "B")),
                              get_flag(argument, "inferred") ? ", sized from its addresses" : ""));
    table_fact(&table, "Copying in and out",
               known(page, show_time(get_number(kernel, "transfer.seconds"))));
    table_end(&table, "Launch");
}

static void show_pair(struct page *page, const json_t *kernel, view *left, view *right)
{
    page_layout(page, "<div class=\"pair\"><section>");
    left(page, kernel);
    page_layout(page, "</section><section>");
    right(page, kernel);
    page_layout(page, "</section></div>\n");
}

void show_kernel(struct page *page, const json_t *root, const json_t *kernel)
{
    const json_t *analysis = analysis_of(kernel);
    show_verdict(page, kernel);
    if (analysis != kernel)
        page_caption(page, say(page, "The figures are those of this step's main launch, `%s`.",
                               get_string(analysis, "name")));
    show_tiles(page, analysis);
    show_findings(page, get(kernel, "findings"));
    show_pair(page, analysis, show_variants, show_ceilings);
    if (root)
        picture_roofline(page, root);
    show_source(page, analysis);
    show_accesses(page, analysis, root ? 16 : 3);
    show_pair(page, analysis, show_counts, show_launch);
    page_notes(page, "Notes", get(kernel, "notes"));
}
