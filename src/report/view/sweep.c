#include "report/view/sweep.h"

#include "base/text.h"
#include "model/rank.h"
#include "report/view/pictures.h"
#include "report/view/source.h"
#include "report/view/sweep_picture.h"
#include "report/view/terms.h"

/* The parameters that set the problem, or else the others that vary. */
static param_map params_of(struct page *page, const struct sweep_summary *sweep,
                           const struct kernel_result *kernel, bool of_problem)
{
    param_map params = { 0 };
    LIST_EACH (param, &kernel->params) {
        bool problem = list_holds(&sweep->problem, param->name), fixed = false;
        LIST_EACH (range, &sweep->params)
            fixed |= text_equal(range->name, param->name) && range->value.count == 1;
        if (problem == of_problem && (problem || !fixed))
            LIST_ADD(&page->arena, &params, *param);
    }
    return params;
}

static const char *setting_words(struct page *page, const struct sweep_summary *sweep,
                                 const struct kernel_result *kernel, bool of_problem)
{
    param_map params = params_of(page, sweep, kernel, of_problem);
    return params_words(page, &params);
}

static const char *saving_words(struct page *page, double own, double other, const char *what,
                                const char *rival)
{
    return other > 1.2 * own ? phrase(page, "It has ~%s %s, against ~%s with %s.",
                                      as_count(page, own), what, as_count(page, other), rival)
                             : "";
}

/* Sectors for each request can stay the same while a larger tile needs far fewer requests. */
static const char *savings_words(struct page *page, const struct sweep_summary *sweep,
                                 const struct standing *first)
{
    const struct kernel_result *best = first->kernel, *worst = best;
    for (size_t i = 1; i < first->rivals; i++)
        if (first[i].kernel->row.analysed && first[i].kernel->row.rank == RANK_SLOWER)
            worst = first[i].kernel;
    const char *rival = setting_words(page, sweep, worst, false);
    return join(page, " ",
                saving_words(page, best->row.rates.sectors, worst->row.rates.sectors,
                             "global sectors", rival),
                saving_words(page, best->row.rates.conflicts, worst->row.rates.conflicts,
                             "bank conflicts", rival));
}

static void add_winner(struct page *page, const struct sweep_summary *sweep,
                       const struct standing *first)
{
    const struct kernel_result *best = first->kernel;
    const char *problem = setting_words(page, sweep, best, true),
               *setting = setting_words(page, sweep, best, false);
    size_t ties = 0;
    for (size_t i = 0; i < first->rivals; i++)
        ties += first[i].kernel->row.rank == RANK_TIE;
    const char *headline = !best->row.rank ? "not timed"
                           : ties
                               ? join(page, ", among them ",
                                      compose(page, "a tie of %zu within noise", ties + 1), setting)
                           : first->rivals > 1 ? phrase(page, "%s wins", setting)
                                               : phrase(page, "%s stands alone", setting);
    const char *reason = best->row.rank ? sentence(page, best->verdict.reason) : "";
    reason =
        join(page, " ", phrase(page, "The best: %s", reason), savings_words(page, sweep, first));
    page_banner(page, (struct banner){ best->row.rank ? TONE_GOOD : TONE_PLAIN,
                                       as_time(page, time_of(best)),
                                       join(page, ": ", problem, headline), reason });
}

static const char *giga_words(struct page *page, double rate)
{
    return rate > 0 && rate < 1e8 ? compose(page, "%.4f", rate * 1e-9)
                                  : as_number(page, rate > 0 ? rate * 1e-9 : NAN);
}

static void add_rows(struct page *page, const struct sweep_summary *sweep,
                     const struct standing *first, size_t most)
{
    param_map columns = params_of(page, sweep, first->kernel, false);
    struct table table = { page, .lead = 20, .most_rows = most };
    for (size_t i = 0; i < first->rivals; i++) {
        const struct kernel_result *kernel = first[i].kernel;
        const struct sweep_row *row = &kernel->row;
        bool slower = row->rank == RANK_SLOWER;
        table_row(&table, row->rank == RANK_BEST ? ROW_STRONG : ROW_PLAIN);
        LIST_EACH (column, &columns)
            table_cell(&table, (struct cell){ CELL_SETTING, column->name,
                                              param_of(kernel, column->name).text,
                                              .section = page_section(page, kernel) });
        table_figure(&table, "time", as_time(page, time_of(kernel)));
        table_bar(&table, "rank",
                  slower ? as_ratio(page, row->slowdown) : WORD(row_rank, row->rank),
                  1 / row->slowdown, slower ? TONE_PLAIN : TONE_GOOD);
        table_outcome(&table, kernel);
        table_figure(&table, "GFLOP/s", giga_words(page, row->rates.flops));
        table_figure(&table, "GB/s", giga_words(page, row->rates.bytes));
        table_figure(&table, "roof", as_percent(page, row->rates.share));
        table_figure(&table, "~sect/req", as_number(page, row->rates.sectors_per_request));
        table_figure(&table, "~conflicts", as_count(page, row->rates.conflicts));
    }
    table_end(&table);
}

static void add_failures(struct page *page, const kernel_list *kernels)
{
    struct table table = { page, "What failed", .lead = 12 };
    LIST_EACH (kernel, kernels) {
        if (kernel->status == STATUS_OK)
            continue;
        table_row(&table, ROW_PLAIN);
        table_kernel(&table, "", params_words(page, &kernel->params), kernel);
        table_words(&table, "",
                    join(page, ":\n", outcome_of(kernel)->brief, cause_of(page, kernel->error)));
    }
    table_end(&table);
}

static const char *extent_words(struct page *page, const struct sweep_summary *sweep, double tried)
{
    bool one_shard = sweep->shard_count > 1 && sweep->shards.count == 1;
    return join(
        page, ", ",
        sweep->configurations > tried
            ? compose(page, "%.0f of %.0f configurations", tried, sweep->configurations)
            : counted(page, tried, "configuration"),
        one_shard ? compose(page, "shard %.0f/%.0f", (double)*sweep->shards.items,
                            (double)sweep->shard_count)
                  : "",
        sweep->resumed ? compose(page, "%.0f from an interrupted run", (double)sweep->resumed) : "",
        either(phrase(page, "checked against %s", sweep->reference), "outputs not checked"),
        phrase(page, "for each %s", list_words(page, " and ", &sweep->problem)));
}

static void show_sweep(struct page *page, const clroof_result *result)
{
    const struct sweep_summary *sweep =
        result->sweep ? result->sweep : RECORD_NEW(&page->arena, sweep_summary);
    add_title(page, result,
              join(page, " of ", "Sweep", result->kernels.count ? result->kernels.items->name : ""),
              extent_words(page, sweep, (double)result->kernels.count));
    g_autofree struct standing *list = standings(result);
    size_t problems = 0;
    for (const struct standing *first = list; first->kernel; first += first->rivals)
        problems++;
    size_t shown = MIN(problems, page->layout->most_sections);
    if (problems == 1)
        add_winner(page, sweep, list);
    else if (problems)
        page_banner(page, (struct banner){
                              TONE_PLAIN, .headline = compose(
                                              page, "%zu problems, each ranked apart", problems) });
    else
        page_banner(page, (struct banner){ TONE_BAD, .headline = "no configuration counts" });
    draw_sweep(page, result);
    const struct standing *first = list;
    for (size_t i = 0; i < shown; i++, first += first->rivals) {
        if (problems > 1)
            add_winner(page, sweep, first);
        add_rows(page, sweep, first, page->layout->most_rows / shown);
    }
    if (shown < problems)
        page_text(
            page, TEXT_PARAGRAPH,
            compose(page, "the CSV and JSON forms hold the other %zu problems", problems - shown));
    add_failures(page, &result->kernels);
    draw_roofline(page, result);
    /* A long report has them in the winner's section. */
    if (problems == 1 && list->kernel->row.rank && !page->detailed)
        add_findings(page, list->kernel);
}

const struct view sweep_view = { show_sweep, draw_sweep };
