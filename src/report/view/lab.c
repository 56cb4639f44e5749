#include "report/view/lab.h"

#include "report/plot/bars.h"
#include "report/view/pictures.h"
#include "report/view/terms.h"

static const char *const ceiling_names[] = {
    [LAB_CEILING_FP32] = "the fp32 ceiling",
    [LAB_CEILING_FP64] = "the fp64 ceiling",
    [LAB_CEILING_INT32] = "the integer roofline of the main kernel",
    [LAB_CEILING_DRAM] = "the DRAM ceiling",
    [LAB_CEILING_CACHE] = "the cache's ceiling",
    [LAB_CEILING_PRODUCT] = "the product's rate",
};

static struct lab_step step_of(const struct kernel_result *kernel)
{
    return kernel->step ? *kernel->step : BLANK(lab_step);
}

static const char *rate_words(struct page *page, const struct lab_step *step)
{
    return as_scaled(page, step->rate, WORD(lab_unit, step->unit));
}

/* Each series of the lab's own kernels has a tone, in the order in which they are `seen`. */
static enum tone tone_of(struct page *page, const struct lab_step *step, string_list *seen)
{
    if (step->kind != LAB_STEP_KERNEL)
        return TONE_PLAIN;
    size_t at = 0;
    while (at < seen->count && g_strcmp0(seen->items[at], step->series) != 0)
        at++;
    if (at == seen->count)
        LIST_ADD(&page->arena, seen, step->series);
    return MIN(at, TONE_PLAIN);
}

static bool draw_ladder(struct page *page, const clroof_result *result)
{
    enum lab_unit unit =
        result->kernels.count ? step_of(result->kernels.items).unit : LAB_UNIT_UNKNOWN;
    struct bar_chart plot = { { "Useful work a second", WORD(lab_unit, unit) } };
    string_list series = { 0 };
    LIST_EACH (kernel, &result->kernels) {
        struct lab_step step = step_of(kernel);
        bool failed = has_failed(kernel);
        LIST_ADD(&page->arena, &plot.bars,
                 { kernel_label(page, kernel),
                   failed ? outcome_of(kernel)->brief : rate_words(page, &step),
                   tone_of(page, &step, &series), !failed && step.unit == unit ? step.rate : NAN });
    }
    return page_figure(page, (struct figure){ "The ladder", paint_bars, &plot });
}

/* Returns the step that it names, if any. The first is what the rest are measured by, and may be a
 * plain copy that none can beat. */
static const struct kernel_result *add_verdict(struct page *page, const kernel_list *kernels)
{
    const struct kernel_result *first = NULL, *best = NULL;
    size_t failures = 0;
    LIST_EACH (kernel, kernels) {
        struct lab_step step = step_of(kernel);
        failures += has_failed(kernel);
        if (step.kind != LAB_STEP_KERNEL || !(step.rate > 0))
            continue;
        first = first ? first : kernel;
        if (g_strcmp0(step.series, first->step->series) == 0 &&
            (!best || best == first || step.rate > best->step->rate))
            best = kernel;
    }
    if (failures)
        page_banner(page,
                    (struct banner){ TONE_BAD, .headline = compose(page, "%zu of %zu steps failed",
                                                                   failures, kernels->count) });
    if (failures || !best)
        return NULL;
    const struct lab_step *step = best->step;
    const char *climb =
        phrase(page, "%s the rate of %s",
               as_ratio(page, best == first ? NAN : step->rate / first->step->rate), first->name);
    const char *share =
        phrase(page, "%s of %s", as_percent(page, step->share), ceiling_names[step->ceiling]);
    page_banner(page, (struct banner){ TONE_GOOD,
                                       .headline = phrase(page, "step %s reaches %s", best->name,
                                                          rate_words(page, step)),
                                       .reason = phrase(page, "that is %s",
                                                        join(page, ", and ", climb, share)) });
    return best;
}

static void add_steps(struct page *page, const kernel_list *kernels,
                      const struct kernel_result *best)
{
    struct table table = { page, "Steps" };
    LIST_EACH (kernel, kernels) {
        struct lab_step step = step_of(kernel);
        const char *share = phrase(page, step.ceiling == LAB_CEILING_CACHE ? "%sc" : "%s",
                                   as_percent(page, step.share));
        table_row(&table, kernel == best                 ? ROW_STRONG
                          : step.kind == LAB_STEP_KERNEL ? ROW_PLAIN
                                                         : ROW_FAINT);
        table_kernel(&table, "step", kernel_label(page, kernel), kernel);
        table_figure(&table, "time", as_time(page, time_of(kernel)));
        table_figure(&table, "rate", rate_words(page, &step));
        table_bar(&table, "roof", share, step.share, outcome_of(kernel)->tone);
        table_outcome(&table, kernel);
        table_figure(&table, "~used", as_percent(page, step.coalescing));
        table_figure(&table, "~banks", as_ratio(page, step.conflicts));
        table_figure(&table, "error",
                     step.error == 0        ? "exact"
                     : isfinite(step.error) ? compose(page, "%.1e", step.error)
                                            : "");
    }
    table_end(&table);
}

/* What the table's columns mean for this lab. */
static void add_key(struct page *page, const clroof_result *result)
{
    const char *ceilings[COUNT(ceiling_names)] = { 0 }, *model = NULL;
    bool has_main = false;
    LIST_EACH (kernel, &result->kernels) {
        struct lab_step step = step_of(kernel);
        bool fixed = step.ceiling != LAB_CEILING_CACHE && step.ceiling != LAB_CEILING_INT32 &&
                     step.ceiling != LAB_CEILING_PRODUCT;
        const char *peak = fixed ? as_scaled(page, step.peak, WORD(lab_unit, step.unit))
                           : step.ceiling == LAB_CEILING_CACHE ? "c"
                                                               : "";
        if (isfinite(step.share))
            ceilings[step.ceiling] =
                join(page, " ", ceiling_names[step.ceiling], phrase(page, "(%s)", peak));
        model = either(model, kernel->access ? kernel->access->totals.model : "");
        has_main |= kernel->main != NULL;
    }
    page_text(page, TEXT_CAPTION,
              join(page, " ",
                   phrase(page, "The roof is %s.",
                          list_words(page, ", or ", &(string_list){ ceilings, COUNT(ceilings) })),
                   has_main ? "A step of several launches shows the analysis of its main one." : "",
                   phrase(page,
                          "The share of moved bytes that is used, and the passes through the "
                          "banks, follow the `%s` model.",
                          model),
                   phrase(page, "The error is %s.", result->lab.lab->error_means)));
}

static const char *story_of(struct page *page, const struct kernel_result *kernel, double lab_size)
{
    struct lab_step step = step_of(kernel);
    const char *parts = "", *integers = "", *excuse = "";
    LIST_EACH (part, &step.parts)
        parts = join(page, ", ", parts, join(page, " ", part->name, as_time(page, part->median_s)));
    const struct roofline_point *place = kernel->main ? kernel->main->roofline : NULL;
    if (place && step.ceiling == LAB_CEILING_INT32)
        integers = phrase(page, "Kernel `%s` does %s at %s operations a byte.", kernel->main->name,
                          as_scaled(page, place->rate, "OP/s"), as_number(page, place->intensity));
    LIST_EACH (note, &kernel->notes)
        excuse = g_str_has_prefix(*note, "not analysed") ? *note : excuse;
    return join(page, " ", step.change,
                phrase(page, "Size %s.", as_integer(page, step.size == lab_size ? NAN : step.size)),
                step.effect, phrase(page, "Time in %s.", parts), integers,
                phrase(page, "Failed: %s", kernel->error), sentence(page, excuse));
}

static void add_run(struct page *page, const clroof_result *result)
{
    const struct lab_summary *lab = result->lab.lab;
    add_title(
        page, result, either(lab->title, lab->name),
        phrase(page, "%s is %s", either(lab->size_means, "the size"), as_integer(page, lab->size)));
    const struct kernel_result *best = add_verdict(page, &result->kernels);
    draw_ladder(page, result);
    add_steps(page, &result->kernels, best);
    add_key(page, result);
    struct table stories = { page, "What each step changed" };
    LIST_EACH (kernel, &result->kernels)
        table_entry(&stories, kernel_label(page, kernel), story_of(page, kernel, lab->size));
    table_end(&stories);
    if (result->kernels.count)
        draw_roofline(page, result);
    string_map skipped = { 0 };
    LIST_EACH (step, &lab->skipped)
        LIST_ADD(&page->arena, &skipped, { step->name, step->reason });
    add_excuses(page, "skipped", &skipped, SIZE_MAX);
    add_notes(page, "note", &lab->notes);
}

static void show_lab(struct page *page, const clroof_result *result)
{
    const struct lab_result *all = &result->lab;
    if (all->lab) {
        add_run(page, result);
        return;
    }
    page_title(page, (struct title){ all->labs.count ? "Labs" : "The lab's files" });
    struct table labs = { page };
    LIST_EACH (lab, &all->labs)
        table_entry(&labs, lab->name, lab->title);
    table_end(&labs);
    add_notes(page, "wrote", &all->exported);
    add_notes(page, "kept", &all->kept);
    page_note(page, "help",
              all->labs.count ? "`clroof lab NAME` runs one; add `--export FOLDER` for its files"
                              : "edit them, and run the lab with `--from` and the same folder");
}

const struct view lab_view = { show_lab, draw_ladder };
