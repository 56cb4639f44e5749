/* The two checks: old against new, and one device against another. */
#include <math.h>

#include "report/views.h"

static const char *change_tone(const json_t *comparison)
{
    const char *change = get_string(comparison, "change");
    return get_flag(comparison, "regression")                ? "bad"
           : same(change, "faster") || same(change, "fixed") ? "good"
           : same(change, "slower")                          ? "warn"
                                                             : "plain";
}

static const char *change_words(struct page *page, const json_t *comparison)
{
    const char *change = get_string(comparison, "change");
    bool by_counts = same(get_string(comparison, "basis"), "counts");
    return joined(page, same(change, "cannot-tell") ? "cannot tell" : change, " ",
                  by_counts ? "by counts" : "");
}

static const char *percent_change(struct page *page, double ratio)
{
    if (!isfinite(ratio))
        return "";
    return ratio >= 2 ? known(page, show_times(ratio))
                      : say(page, "%s%s", ratio < 1 ? "−" : "+", show_percent(fabs(ratio - 1)).s);
}

bool picture_compare(struct page *page, const json_t *root)
{
    const json_t *kernels = get(root, "kernels");
    struct bars plot = { { "New time over old", NULL },
                         page_array(page, json_array_size(kernels), sizeof *plot.bars),
                         .level = 1 };
    for (size_t i = 0; plot.bars && i < json_array_size(kernels); i++) {
        const json_t *kernel = json_array_get(kernels, i), *comparison = get(kernel, "comparison");
        const char *tone = change_tone(comparison);
        double ratio = get_number(comparison, "ratio");
        plot.bars[plot.count++] = (struct bar){ kernel_label(page, kernel),
                                                joined(page, percent_change(page, ratio), ", ",
                                                       change_words(page, comparison)),
                                                same(tone, "bad")    ? tone
                                                : same(tone, "good") ? "c2"
                                                                     : "c7",
                                                ratio };
    }
    return page_figure(page, "New against old", paint_bars, &plot);
}

static void show_outcome(struct page *page, const json_t *root)
{
    static const char *const changes[] = { "slower", "broken",      "faster", "fixed",
                                           "same",   "cannot-tell", "added",  "removed" };
    const char *tally = "";
    size_t doubtful = 0;
    for (size_t i = 0; i < COUNT(changes); i++) {
        size_t count = 0, j;
        const json_t *kernel;
        json_array_foreach (get(root, "kernels"), j, kernel)
            count += same(get_string(kernel, "comparison.change"), changes[i]);
        bool undecided = same(changes[i], "cannot-tell");
        const char *word = undecided ? "undecided" : changes[i];
        doubtful += undecided ? count : 0;
        tally = joined(page, tally, ", ", count ? say(page, "%zu %s", count, word) : "");
    }
    double regressions = get_number(root, "compare.regressions");
    const char *threshold = known(page, show_percent(get_number(root, "compare.threshold")));
    const char *headline = regressions != 0
                               ? counted(page, regressions, "regression", "regressions")
                           : doubtful ? say(page, "No regression found, but cannot tell for %s",
                                            counted(page, (double)doubtful, "kernel", "kernels"))
                                      : "No regression found";
    page_verdict(page,
                 regressions > 0 ? "bad"
                 : doubtful      ? "warn"
                                 : "good",
                 headline,
                 joined(page, around(page, "Kernels: ", tally, "."), " ",
                        around(page, "The threshold is ", threshold, ".")));
}

static void add_comparison(struct table *table, const json_t *kernel)
{
    struct page *page = table->page;
    const json_t *comparison = get(kernel, "comparison");
    const char *before = get_string(comparison, "old_bound"),
               *now = get_string(comparison, "new_bound");
    table_row(table, NULL);
    table_name(table, "Kernel", kernel_label(page, kernel));
    table_cell(table, "Result", CELL_BADGE,
               (struct cell){ joined(page, get_flag(comparison, "regression") ? "regression" : "",
                                     ": ", change_words(page, comparison)),
                              change_tone(comparison) });
    table_figure(table, "Old", show_time(get_number(comparison, "old_s")));
    table_figure(table, "New", show_time(get_number(comparison, "new_s")));
    table_cell(table, "Change", CELL_FIGURE,
               (struct cell){ percent_change(page, get_number(comparison, "ratio")) });
    table_cell(table, "Likely range", CELL_FIGURE,
               (struct cell){
                   joined(page, percent_change(page, get_number(comparison, "ratio_low")), " to ",
                          percent_change(page, get_number(comparison, "ratio_high"))) });
    table_name(table, "Verdict",
               has_failed(kernel)     ? bound_of(kernel)->brief
               : !same(before, now)   ? joined(page, before, " → ", now)
               : same(now, "unknown") ? ""
                                      : now);
}

static void show_reason(struct page *page, const json_t *kernel)
{
    const json_t *comparison = get(kernel, "comparison"), *count;
    bool regression = get_flag(comparison, "regression");
    if (!regression && !json_array_size(get(comparison, "counts")) &&
        same(get_string(comparison, "change"), "same"))
        return;
    page_fold(page, kernel_label(page, kernel), change_words(page, comparison), regression, 0);
    page_paragraph(page, sentence(page, get_string(comparison, "reason")));
    struct table table = { page };
    size_t i;
    json_array_foreach (get(comparison, "counts"), i, count) {
        double before = get_number(count, "old"), now = get_number(count, "new");
        table_row(&table, NULL);
        table_name(&table, "Count", get_string(count, "name"));
        table_figure(&table, "Old", show_count(before));
        table_figure(&table, "New", show_count(now));
        table_cell(&table, "Change", CELL_FIGURE,
                   (struct cell){ percent_change(page, now / before) });
    }
    table_end(&table, "");
    page_unfold(page);
}

void view_compare(struct page *page, const json_t *root)
{
    enum { MAX_REASONS = 30 };
    const json_t *kernels = get(root, "kernels"), *kernel, *was = get(root, "compare.old_device");
    const char *before = get_string(was, json_is_object(was) ? "name" : "");
    show_title(
        page, root, "Kernel performance, new against old",
        same(before, get_string(root, "device.name")) ? "" : around(page, "before: ", before, ""));
    show_outcome(page, root);
    /* Regressions lead, so that no limit on length hides one. */
    json_t *ordered = json_array();
    size_t i, regressions = 0;
    json_array_foreach (kernels, i, kernel) {
        size_t at = get_flag(kernel, "comparison.regression") ? regressions++ : i;
        page->out->failed |= json_array_insert(ordered, at, (json_t *)kernel) != 0;
    }
    struct table table = { page };
    for (i = 0; i < rows_shown(page, json_array_size(ordered)); i++)
        add_comparison(&table, json_array_get(ordered, i));
    table_end(&table, "");
    show_rows_left(page, json_array_size(ordered));
    for (i = 0; i < json_array_size(ordered) && i < MAX_REASONS; i++)
        show_reason(page, json_array_get(ordered, i));
    json_decref(ordered);
    if (json_array_size(kernels) > 1)
        picture_compare(page, root);
}

static void show_buffers(struct page *page, const json_t *buffers)
{
    static const char *const errors[][2] = { { "Most absolute", "max_absolute" },
                                             { "Most relative", "max_relative" },
                                             { "Most ULPs", "max_ulps" } };
    struct table table = { page }, firsts = { page };
    size_t i, j;
    const json_t *buffer, *first;
    json_array_foreach (buffers, i, buffer) {
        bool differs = get_number(buffer, "differing") > 0;
        const char *state = differs                         ? "differs"
                            : get_flag(buffer, "identical") ? "identical"
                                                            : "within tolerance";
        table_row(&table, NULL);
        table_name(&table, "Buffer", get_string(buffer, "name"));
        table_cell(&table, "Result", CELL_BADGE, (struct cell){ state, differs ? "bad" : "good" });
        table_figure(&table, "Values", show_count(get_number(buffer, "values")));
        table_figure(&table, "Differing", show_count(get_number(buffer, "differing")));
        for (j = 0; j < COUNT(errors); j++)
            table_figure(&table, errors[j][0], show_number(get_number(buffer, errors[j][1])));
        json_array_foreach (get(buffer, "first"), j, first) {
            table_row(&firsts, NULL);
            table_name(&firsts, "Element",
                       say(page, "%s[%s]%s", get_string(buffer, "name"),
                           value_words(page, get(first, "index")),
                           around(page, " field ", value_words(page, get(first, "field")), "")));
            table_cell(&firsts, "First device", CELL_FIGURE,
                       (struct cell){ value_words(page, get(first, "expected")) });
            table_cell(&firsts, "Second device", CELL_FIGURE,
                       (struct cell){ value_words(page, get(first, "found")) });
        }
    }
    table_end(&table, "Outputs");
    table_end(&firsts, "The first differences");
}

void view_verify(struct page *page, const json_t *root)
{
    const json_t *verify = get(root, "verify"), *kernels = get(root, "kernels"), *item;
    page_title(page, say(page, "%s on two devices", kernel_label(page, get(kernels, "0"))),
               joined(page, get_string(kernels, "0.device"), " against ",
                      get_string(kernels, "1.device")));
    bool passed = get_flag(verify, "passed");
    page_verdict(page, passed ? "good" : "bad",
                 passed && get_flag(verify, "identical") ? "The outputs are identical"
                 : passed                                ? "The outputs match within the tolerance"
                 : json_array_size(get(verify, "buffers"))
                     ? "The outputs differ"
                     : "The kernel does not run on both devices",
                 "");
    struct table table = { page }, hazards = { page };
    size_t i;
    json_array_foreach (kernels, i, item) {
        double seconds = get_number(item, "time.median_s");
        if (isnan(seconds) && passed)
            continue;
        table_row(&table, NULL);
        table_kernel(&table, "Device", get_string(item, "device"), item);
        table_bar(&table, "Time", show_time(seconds),
                  seconds / largest_of(kernels, "time.median_s"), bound_of(item)->tone);
        table_bound(&table, item);
    }
    table_end(&table, "");
    show_buffers(page, get(verify, "buffers"));
    json_array_foreach (get(verify, "hazards"), i, item)
        table_fact(&hazards, get_string(item, "kind"), get_string(item, "message"));
    table_end(&hazards, "Hazards");
}
