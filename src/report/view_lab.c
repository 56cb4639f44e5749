/* A lab: its ladder of steps, and what each one changed. */
#include <math.h>

#include "report/views.h"

static struct shown rate_of(const json_t *step)
{
    return show_scaled(get_number(step, "step.rate"), get_string(step, "step.unit"));
}

/* The place of a step's series among the lab's, which gives its colour. */
static size_t series_of(const json_t *steps, const json_t *step)
{
    const char *seen[COLOURS];
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(steps) && count < COLOURS; i++) {
        const char *series = get_string(json_array_get(steps, i), "step.series");
        size_t at = 0;
        while (at < count && !same(seen[at], series))
            at++;
        if (same(series, get_string(step, "step.series")))
            return at;
        seen[at] = series;
        count += at == count;
    }
    return COLOURS - 1;
}

bool picture_lab(struct page *page, const json_t *root)
{
    const json_t *steps = get(root, "kernels");
    const char *unit = get_string(steps, "0.step.unit");
    struct bars plot = { { "Useful work a second", unit },
                         page_array(page, json_array_size(steps), sizeof *plot.bars) };
    for (size_t i = 0; plot.bars && i < json_array_size(steps); i++) {
        const json_t *step = json_array_get(steps, i);
        bool ours = same(get_string(step, "step.kind"), "kernel");
        bool counts = !has_failed(step) && same(get_string(step, "step.unit"), unit);
        plot.bars[plot.count++] =
            (struct bar){ kernel_label(page, step),
                          has_failed(step) ? bound_of(step)->brief : known(page, rate_of(step)),
                          colour_class(ours ? series_of(steps, step) : COLOURS - 1),
                          counts ? get_number(step, "step.rate") : NAN };
    }
    return page_figure(page, "The ladder", paint_bars, &plot);
}

/* The first step is what the rest are measured by, and may be a plain copy that none can beat. */
static void show_verdict(struct page *page, const json_t *steps)
{
    const json_t *first = NULL, *best = NULL, *step;
    size_t i, failures = 0;
    json_array_foreach (steps, i, step) {
        failures += has_failed(step);
        if (has_failed(step) || !same(get_string(step, "step.kind"), "kernel") ||
            !(get_number(step, "step.rate") > 0))
            continue;
        first = first ? first : step;
        if (json_equal(get(step, "step.series"), get(first, "step.series")) &&
            (best == first || !(get_number(step, "step.rate") <= get_number(best, "step.rate"))))
            best = step;
    }
    if (failures) {
        page_verdict(page, "bad", say(page, "%zu of %zu steps failed", failures, i), "");
    } else if (best) {
        const char *ceiling = get_string(best, "step.ceiling");
        const char *share =
            around(page, "", known(page, show_percent(get_number(best, "step.share"))),
                   say(page, " of the %s ceiling", same(ceiling, "dram") ? "DRAM" : ceiling));
        double gain = get_number(best, "step.rate") / get_number(first, "step.rate");
        const char *climb = best == first ? ""
                                          : say(page, "%s the rate of %s", show_times(gain).s,
                                                kernel_label(page, first));

        page_verdict(page, "good",
                     say(page, "%s reaches %s", kernel_label(page, best), rate_of(best).s),
                     around(page, "That is ", joined(page, climb, ", and ", share), "."));
    }
}

static void show_steps(struct page *page, const json_t *steps)
{
    struct table table = { page };
    size_t i;
    const json_t *kernel;
    json_array_foreach (steps, i, kernel) {
        const json_t *step = get(kernel, "step");
        double share = get_number(step, "share"), error = get_number(step, "error");
        table_row(&table, same(get_string(step, "kind"), "kernel") ? NULL : "aside");
        table_kernel(&table, "Step", kernel_label(page, kernel), kernel);
        table_figure(&table, "Time", show_time(get_number(kernel, "time.median_s")));
        table_figure(&table, "Rate", rate_of(kernel));
        table_bar(&table, "Of its ceiling", show_percent(share), share, bound_of(kernel)->tone);
        table_bound(&table, kernel);
        table_figure(&table, "Coalescing", show_percent(get_number(step, "coalescing")));
        table_figure(&table, "Bank passes", show_times(get_number(step, "conflicts")));
        table_cell(&table, "Error", CELL_FIGURE,
                   (struct cell){ isfinite(error) ? say(page, "%.2g", error) : "" });
    }
    table_end(&table, "Steps");
}

static void show_changes(struct page *page, const json_t *steps)
{
    struct table table = { page };
    size_t i, j;
    const json_t *step, *part;
    json_array_foreach (steps, i, step) {
        const char *parts = "";
        json_array_foreach (get(step, "step.parts"), j, part)
            parts = joined(page, parts, ", ",
                           joined(page, get_string(part, "name"), " ",
                                  known(page, show_time(get_number(part, "median_s")))));
        const char *words = joined(page, sentence(page, get_string(step, "step.change")), " ",
                                   sentence(page, get_string(step, "step.effect")));
        table_fact(&table, kernel_label(page, step),
                   joined(page, words, " ", sentence(page, parts)));
    }
    table_end(&table, "What each step changed");
}

static void show_pairs(struct page *page, const char *heading, const json_t *list, const char *key)
{
    struct table table = { page };
    size_t i;
    const json_t *item;
    json_array_foreach (list, i, item)
        table_fact(&table, get_string(item, "name"), get_string(item, key));
    table_end(&table, heading);
}

void view_lab(struct page *page, const json_t *root)
{
    const json_t *lab = get(root, "lab"), *steps = get(root, "kernels");
    const char *title = get_string(lab, "title");
    show_title(page, root, *title ? title : "Labs",
               joined(page, around(page, "size ", value_words(page, get(lab, "size")), ""), ", ",
                      get_string(lab, "size_means")));
    show_pairs(page, "", get(root, "labs"), "title");
    show_verdict(page, steps);
    picture_lab(page, root);
    show_steps(page, steps);
    page_caption(page, around(page, "Error: ", sentence(page, get_string(lab, "error_means")), ""));
    show_changes(page, steps);
    if (json_array_size(steps))
        picture_roofline(page, root);
    show_pairs(page, "Skipped", get(lab, "skipped"), "reason");
    page_notes(page, "Notes", get(lab, "notes"));
    page_notes(page, "Files written", get(root, "exported"));
}
