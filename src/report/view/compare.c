#include "report/view/compare.h"

#include "base/text.h"
#include "report/plot/bars.h"
#include "report/view/terms.h"

static struct kernel_change change_of(const struct kernel_result *kernel)
{
    return kernel->comparison ? *kernel->comparison : BLANK(kernel_change);
}

static enum tone tone_of(const struct kernel_change *change)
{
    return change->regression                                                  ? TONE_BAD
           : change->change == CHANGE_FASTER || change->change == CHANGE_FIXED ? TONE_GOOD
           : change->change == CHANGE_SLOWER                                   ? TONE_WARN
                                                                               : TONE_PLAIN;
}

static const char *change_words(struct page *page, const struct kernel_change *change)
{
    return join(page, " ",
                change->change == CHANGE_CANNOT_TELL ? "cannot tell" : WORD(change, change->change),
                change->basis == BASIS_COUNTS ? "by counts" : "");
}

static const char *ratio_words(struct page *page, double ratio)
{
    return ratio >= 2 ? as_ratio(page, ratio)
                      : phrase(page, ratio < 1 ? "−%s" : "+%s", as_percent(page, fabs(ratio - 1)));
}

static bool draw_ratios(struct page *page, const clroof_result *result)
{
    struct bar_chart plot = { { "New time over old" }, .level = 1 };
    LIST_EACH (kernel, &result->kernels) {
        struct kernel_change change = change_of(kernel);
        LIST_ADD(&page->arena, &plot.bars,
                 { kernel_label(page, kernel),
                   join(page, ", ", ratio_words(page, change.ratio), change_words(page, &change)),
                   tone_of(&change), change.ratio });
    }
    return page_figure(page, (struct figure){ "New against old", paint_bars, &plot });
}

static void add_verdict(struct page *page, const clroof_result *result)
{
    size_t counts[CHANGE_FIXED + 1] = { 0 }, regressions = 0;
    LIST_EACH (kernel, &result->kernels) {
        counts[change_of(kernel).change]++;
        regressions += change_of(kernel).regression;
    }
    const char *tally = "";
    for (enum change change = 0; change < COUNT(counts); change++)
        if (counts[change])
            tally =
                join(page, ", ", tally,
                     compose(page, "%zu %s", counts[change],
                             change == CHANGE_CANNOT_TELL ? "undecided" : WORD(change, change)));
    double doubtful = (double)counts[CHANGE_CANNOT_TELL];
    struct banner banner = { TONE_GOOD, .headline = "no regression found" };
    if (regressions) {
        banner.tone = TONE_BAD;
        banner.headline = counted(page, (double)regressions, "regression");
    } else if (doubtful > 0) {
        banner.tone = TONE_WARN;
        banner.headline = phrase(page, "%s, but cannot tell for %s", banner.headline,
                                 counted(page, doubtful, "kernel"));
    }
    banner.reason =
        join(page, " ", phrase(page, "Kernels: %s.", tally),
             phrase(page, "The threshold is %s.",
                    as_percent(page, result->compare ? result->compare->threshold : NAN)));
    page_banner(page, banner);
}

static void add_row(struct table *table, const struct kernel_result *kernel)
{
    struct page *page = table->page;
    struct kernel_change change = change_of(kernel);
    table_row(table, ROW_PLAIN);
    table_name(table, "kernel", kernel_label(page, kernel));
    table_badge(
        table, "result",
        join(page, ": ", change.regression ? "regression" : "", change_words(page, &change)),
        tone_of(&change));
    table_figure(table, "old", as_time(page, change.old_s));
    table_figure(table, "new", as_time(page, change.new_s));
    table_figure(table, "change", ratio_words(page, change.ratio));
    table_figure(table, "likely range",
                 phrase(page, "%s to %s", ratio_words(page, change.ratio_low),
                        ratio_words(page, change.ratio_high)));
}

static void add_reason(struct page *page, const struct kernel_result *kernel)
{
    struct kernel_change change = change_of(kernel);
    bool moved =
        isfinite(change.old_s + change.new_s) && !text_equal(change.old_bound, change.new_bound);
    if (change.change == CHANGE_SAME && !change.regression && !change.counts.count && !moved)
        return;
    page_fold(page, (struct fold){ kernel_label(page, kernel), change_words(page, &change),
                                   change.regression });
    page_text(page, TEXT_PARAGRAPH,
              join(page, " ", sentence(page, change.reason),
                   moved ? phrase(page, "The bound was %s, and is %s.", change.old_bound,
                                  change.new_bound)
                         : ""));
    struct table table = { page };
    LIST_EACH (count, &change.counts) {
        table_row(&table, ROW_PLAIN);
        table_name(&table, "count", count->name);
        table_figure(&table, "old", as_count(page, count->before));
        table_figure(&table, "new", as_count(page, count->after));
        table_figure(&table, "change", ratio_words(page, count->after / count->before));
    }
    table_end(&table);
    page_unfold(page);
}

static void show_comparison(struct page *page, const clroof_result *result)
{
    add_title(page, result, "New against old", "");
    add_verdict(page, result);
    /* Regressions lead, so that no limit on length hides one. */
    g_autoptr(GPtrArray) ordered = g_ptr_array_new();
    int regressions = 0;
    LIST_EACH (kernel, &result->kernels)
        g_ptr_array_insert(ordered, change_of(kernel).regression ? regressions++ : -1, kernel);
    struct table table = { page };
    for (size_t i = 0; i < ordered->len; i++)
        add_row(&table, ordered->pdata[i]);
    table_end(&table);
    for (size_t i = 0; i < MIN(ordered->len, page->layout->most_sections); i++)
        add_reason(page, ordered->pdata[i]);
    if (ordered->len > 1)
        draw_ratios(page, result);
}

const struct view compare_view = { show_comparison, draw_ratios, SECTIONS_NEVER };
