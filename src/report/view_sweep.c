/* A sweep: the winner, the picture, and a row for each configuration. */
#include <math.h>
#include <stdlib.h>

#include "report/views.h"

enum { MAX_PARAMETER_COLUMNS = 4, SHORT_SWEEP = 16 };

static void show_winner(struct page *page, const json_t *root)
{
    const json_t *best = NULL, *kernel;
    size_t i, winners = 0, ties = 0, failures = 0;
    json_array_foreach (get(root, "kernels"), i, kernel) {
        bool wins = same(get_string(kernel, "rank"), "best");
        best = wins ? kernel : best;
        winners += wins;
        ties += same(get_string(kernel, "rank"), "tie");
        failures += has_failed(kernel);
    }
    const char *failed =
        failures ? say(page, "%zu of %zu configurations failed.", failures, i) : "";
    if (winners != 1) {
        page_verdict(page, failures == i ? "bad" : "plain",
                     winners        ? say(page, "%zu problems, each with its own winner", winners)
                     : failures < i ? "No configuration was timed"
                                    : "No configuration counts",
                     failed);
        return;
    }
    const char *params = params_words(page, get(best, "params"));
    const char *time = known(page, show_time(get_number(best, "time.median_s")));
    double worst = largest_of(get(root, "kernels"), "slowdown");
    const char *reason =
        joined(page, ties ? say(page, "One of them is %s.", params) : "", " ",
               worst >= 1.1 ? say(page, "The slowest takes %s as long.", show_times(worst).s) : "");
    if (*bound_of(best)->brief)
        reason = joined(page, sentence(page, bound_of(best)->headline), " ", reason);
    page_verdict(page, "good",
                 ties ? say(page, "%zu configurations tie at %s", ties + 1, time)
                      : say(page, "%s is fastest, at %s", params, time),
                 joined(page, reason, " ", failed));
}

static void add_parameters(struct table *table, const json_t *kernel)
{
    json_t *params = get(kernel, "params");
    if (json_object_size(params) > MAX_PARAMETER_COLUMNS) {
        table_kernel(table, "Configuration", params_words(table->page, params), kernel);
        return;
    }
    const char *name;
    const json_t *value;
    json_object_foreach (params, name, value)
        table_kernel(table, name, value_words(table->page, value), kernel);
}

static void add_row(struct table *table, const json_t *kernel)
{
    const char *rank = get_string(kernel, "rank");
    bool slower = same(rank, "slower");
    const json_t *rates = get(kernel, "rates");
    double slowdown = get_number(kernel, "slowdown"), flops = get_number(rates, "flops");
    table_row(table, same(rank, "best") ? "best" : has_failed(kernel) ? "aside" : NULL);
    add_parameters(table, kernel);
    table_figure(table, "Time",
                 show_time(has_failed(kernel) ? NAN : get_number(kernel, "time.median_s")));
    table_cell(table, "Of the best speed", CELL_BAR,
               (struct cell){ slower ? known(table->page, show_percent(1 / slowdown)) : rank,
                              slower ? "plain" : "good", 1 / slowdown });
    table_bound(table, kernel);
    table_figure(table, "Arithmetic", show_scaled(flops > 0 ? flops : NAN, "FLOP/s"));
    table_figure(table, "Memory", show_scaled(get_number(rates, "bytes"), "B/s"));
    table_figure(table, "Of the roof", show_percent(get_number(rates, "share")));
    table_figure(table, "Sectors a request", show_number(get_number(rates, "sectors_per_request")));
    table_figure(table, "Bank conflicts", show_count(get_number(rates, "conflicts")));
}

struct ranked {
    const json_t *kernel;
    double slowdown;
    size_t index;
};

static int by_slowdown(const void *a, const void *b)
{
    const struct ranked *left = a, *right = b;
    if (left->slowdown != right->slowdown)
        return left->slowdown < right->slowdown ? -1 : 1;
    return left->index < right->index ? -1 : 1;
}

static void show_rows(struct page *page, const json_t *root)
{
    const json_t *kernels = get(root, "kernels");
    size_t count = json_array_size(kernels);
    struct ranked *rows = page_array(page, count, sizeof *rows);
    if (!rows)
        return;
    for (size_t i = 0; i < count; i++) {
        const json_t *kernel = json_array_get(kernels, i);
        rows[i] = (struct ranked){ kernel, fmin(get_number(kernel, "slowdown"), INFINITY), i };
    }
    bool one_problem = !json_array_size(get(root, "sweep.problem"));
    if (rows_shown(page, count) < count || (count > SHORT_SWEEP && one_problem))
        qsort(rows, count, sizeof *rows, by_slowdown);
    struct table table = { page };
    for (size_t i = 0; i < rows_shown(page, count); i++) {
        /* A long tail would push the roofline and the analyses far down the page. */
        if (i == 2 * (size_t)SHORT_SWEEP) {
            table_end(&table, "Configurations");
            page_fold(page, say(page, "%zu more", count - i), "", false, 0);
            table = (struct table){ page };
        }
        add_row(&table, rows[i].kernel);
    }
    bool folded = count > 2 * (size_t)SHORT_SWEEP;
    table_end(&table, folded ? "" : "Configurations");
    show_rows_left(page, count);
    if (folded)
        page_unfold(page);
}

void view_sweep(struct page *page, const json_t *root)
{
    const json_t *kernels = get(root, "kernels");
    double tried = (double)json_array_size(kernels), all = get_number(root, "sweep.configurations");
    const char *extent = all > tried ? say(page, "%.0f of %.0f configurations", tried, all)
                                     : counted(page, tried, "configuration", "configurations");
    show_title(page, root, joined(page, "Sweep", " of ", get_string(kernels, "0.name")), extent);
    show_winner(page, root);
    picture_sweep(page, root);
    show_rows(page, root);
    page_caption(page, around(page, "Outputs were checked against ",
                              get_string(root, "sweep.reference"), "."));
    picture_roofline(page, root);
}
