/* A sweep in the terminal: for each problem its winner and a table, then what failed. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/units.h"
#include "model/rank.h"
#include "report/text_checks.h"

enum { MOST_ROWS = 20, MOST_FAILURES = 12 };

static struct shown show_giga(double rate)
{
    struct shown shown = show_number(rate * 1e-9);
    if (rate > 0 && rate < 1e8)
        snprintf(shown.s, sizeof shown.s, "%.4f", rate * 1e-9);
    return shown;
}

static struct shown show_factor(double factor)
{
    struct shown shown;
    snprintf(shown.s, sizeof shown.s, "%.30sx", show_number(factor).s);
    return shown;
}

static const struct column {
    const char *title, *path;
    struct shown (*show)(double);
    int width;
    bool modelled;
} columns[] = {
    { "time", "time.median_s", show_time, 8, false },
    { "rank", "slowdown", show_factor, 6, false },
    { "GFLOP/s", "rates.flops", show_giga, 8, false },
    { "GB/s", "rates.bytes", show_giga, 7, false },
    { "roof", "rates.share", show_percent, 5, false },
    { "sect/req", "rates.sectors_per_request", show_number, 9, true },
    { "conflicts", "rates.conflicts", show_count, 10, true },
};

/* Columns that no row fills are left out. */
struct json_standing {
    json_t *row;
    size_t place, rivals;
};

struct table {
    const struct json_standing *rows;
    size_t count;
    bool filled[COUNT(columns)], verdicts;
    bool terse;         /* labels give values alone, under a line of their names */
    size_t label_width; /* 0 if even those are too long, and take a line of their own */
};

/* The parameters that set the problem, or else the others that vary. */
static json_t *params_of(const json_t *root, const json_t *row, bool of_problem)
{
    json_t *params = json_object(), *value;
    const char *name;
    json_object_foreach (get(row, "params"), name, value) {
        bool problem = false;
        for (size_t i = 0; i < json_array_size(get(root, "sweep.problem")); i++)
            problem |= same(name, get_string(json_array_get(get(root, "sweep.problem"), i), ""));
        bool fixed = json_array_size(json_object_get(get(root, "sweep.params"), name)) == 1;
        if (problem == of_problem && (problem || !fixed))
            json_object_set(params, name, value);
    }
    return params;
}

/* The heading is the names, if the labels lack them. */
static void add_label(struct text *out, const json_t *root, const struct table *table,
                      const json_t *row, bool heading)
{
    json_t *params = params_of(root, row, false), *value;
    bool terse = table->terse || json_object_size(params) == 1;
    const char *name;
    if (!heading)
        add_params(out, params, !terse);
    json_object_foreach (heading &&terse ? params : NULL, name, value) {
        text_add(out, out->length ? " " : "");
        terminal_plain(out, name);
    }
    json_decref(params);
}

static size_t widest_label(const struct table *table, const json_t *root)
{
    size_t widest = 0;
    for (size_t i = 0; i < table->count + !table->terse; i++) {
        struct text label = { 0 };
        add_label(&label, root, table, table->rows[i % table->count].row, i == table->count);
        widest = label.length > widest ? label.length : widest;
        text_free(&label);
    }
    return widest;
}

static void measure(struct table *table, const json_t *root)
{
    for (size_t i = 0; i < table->count; i++) {
        const json_t *row = table->rows[i].row;
        for (size_t c = 0; c < COUNT(columns); c++)
            table->filled[c] |= isfinite(get_number(row, columns[c].path));
        table->verdicts |= get_flag(row, "analysed") && isfinite(get_number(row, "time.median_s"));
    }
    size_t room = COLUMNS - 2 - (table->verdicts ? strlen("  local-memory") : 0);
    for (size_t c = 0; c < COUNT(columns); c++)
        room -= table->filled[c] ? (size_t)columns[c].width : 0;
    table->terse = widest_label(table, root) > room;
    table->label_width = widest_label(table, root);
    if (table->label_width > room)
        table->label_width = 0;
}

static void add_cell(struct text *out, const struct column *column, const json_t *row)
{
    double value = get_number(row, column->path);
    const char *rank = get_string(row, "rank");
    char cell[48] = "-";
    if (column->show == show_factor && has_word("best tie", rank))
        snprintf(cell, sizeof cell, "%s", rank);
    else if (isfinite(value))
        snprintf(cell, sizeof cell, "%s%s", column->modelled ? "~" : "", column->show(value).s);
    text_printf(out, " %*s", column->width - 1, cell);
}

static void add_line(struct text *out, const json_t *root, const struct table *table,
                     const json_t *row, bool heading)
{
    struct text label = { 0 };
    add_label(&label, root, table, row, heading);
    if (label.length > table->label_width)
        add_folded(out, "  ", &label);
    text_printf(out, "  %-*s", (int)table->label_width, text_view(&label));
    text_free(&label);
    for (size_t c = 0; c < COUNT(columns); c++) {
        if (table->filled[c] && heading)
            text_printf(out, "%*s", columns[c].width, columns[c].title);
        else if (table->filled[c])
            add_cell(out, &columns[c], row);
    }
    if (table->verdicts && (heading || get_flag(row, "analysed"))) {
        text_add(out, "  ");
        terminal_plain(out, heading ? "bound" : get_string(row, "verdict.bound"));
    }
    text_add(out, "\n");
}

static void add_winner(struct text *out, const json_t *root, const struct json_standing *first,
                       const clroof_style *style)
{
    size_t ties = 0;
    for (size_t i = 0; i < first->rivals; i++)
        ties += same(get_string(first[i].row, "rank"), "tie");
    json_t *problem = params_of(root, first->row, true),
           *params = params_of(root, first->row, false);
    struct text line = { 0 };
    add_params(&line, problem, true);
    if (*get_string(first->row, "rank") && json_object_size(params)) {
        text_add(&line, line.length ? ": " : "");
        if (ties)
            text_printf(&line, "a tie of %zu within noise, among them ", ties + 1);
        add_params(&line, params, true);
        text_printf(&line, "%s at %s",
                    ties                ? ""
                    : first->rivals > 1 ? " wins"
                                        : " stands alone",
                    show_time(get_number(first->row, "time.median_s")).s);
    }
    if (line.length) {
        text_add(out, style->colour ? "\n\033[1m" : "\n");
        add_folded(out, "  ", &line);
        text_add(out, style->colour ? "\033[0m" : "");
    }
    text_free(&line);
    json_decref(problem);
    json_decref(params);
}

/* Sectors for each request can stay the same while a larger tile needs far fewer requests. */
static void add_savings(struct text *out, const json_t *root, const struct table *table)
{
    static const char *const costs[][2] = { { "rates.sectors", "global sectors" },
                                            { "rates.conflicts", "bank conflicts" } };
    const json_t *best = table->rows[0].row, *worst = NULL;
    for (size_t i = 1; i < table->count; i++)
        if (get_flag(table->rows[i].row, "analysed") &&
            same(get_string(table->rows[i].row, "rank"), "slower"))
            worst = table->rows[i].row;
    json_t *params = params_of(root, worst, false);
    for (size_t i = 0; i < COUNT(costs); i++) {
        double own = get_number(best, costs[i][0]), other = get_number(worst, costs[i][0]);
        if (!(other > 1.2 * own))
            continue;
        struct text line = { 0 };
        text_printf(&line, "It has ~%s %s, against ~%s with ", show_count(own).s, costs[i][1],
                    show_count(other).s);
        add_params(&line, params, true);
        text_add(&line, ".");
        add_folded(out, "            ", &line);
    }
    json_decref(params);
}

static void add_problem(struct text *out, const json_t *root, const struct json_standing *first,
                        const clroof_style *style)
{
    struct table table = { .rows = first,
                           .count = first->rivals < MOST_ROWS ? first->rivals : MOST_ROWS };
    measure(&table, root);
    add_winner(out, root, first, style);
    text_add(out, "\n");
    add_line(out, root, &table, first->row, true);
    for (size_t i = 0; i < table.count; i++)
        add_line(out, root, &table, first[i].row, false);
    if (table.count < first->rivals)
        text_printf(out, "  and %zu more; -o FILE.csv saves them all\n",
                    first->rivals - table.count);
    if (table.verdicts && *get_string(first->row, "verdict.reason")) {
        text_add(out, "\n");
        terminal_paragraph(out, "  The best: ", get_string(first->row, "verdict.reason"));
        add_savings(out, root, &table);
    }
}

static void add_failures(struct text *out, const json_t *root)
{
    size_t i, count = 0;
    json_t *row;
    json_array_foreach (get(root, "kernels"), i, row) {
        if (same(get_string(row, "status"), "ok") || ++count > MOST_FAILURES)
            continue;
        struct text line = { 0 };
        add_params(&line, get(row, "params"), true);
        text_printf(&line, ": %s", get_string(row, "status"));
        text_add(out, count == 1 ? "\n" : "");
        add_folded(out, "  ", &line);
        add_cause(out, "      ", get_string(row, "error"));
    }
    if (count > MOST_FAILURES)
        text_printf(out, "  and %zu more that failed\n", count - MOST_FAILURES);
}

static void add_heading(struct text *out, const json_t *root)
{
    struct text line = { 0 };
    double rows = (double)json_array_size(get(root, "kernels"));
    double all = get_number(root, "sweep.configurations");
    text_printf(&line, "%s on %s: %.0f",
                get(root, "kernels.0") ? get_string(root, "kernels.0.name") : "A sweep",
                get_string(root, "device.name"), rows);
    if (all > rows)
        text_printf(&line, " of %.0f", all);
    text_add(&line, rows == 1 && !(all > rows) ? " configuration" : " configurations");
    if (get_integer(root, "sweep.shard_count") > 1 && !get(root, "sweep.shards.1"))
        text_printf(&line, ", shard %.0f/%.0f", get_number(root, "sweep.shards.0"),
                    get_number(root, "sweep.shard_count"));
    if (get_integer(root, "sweep.resumed") > 0)
        text_printf(&line, ", %.0f from an interrupted run", get_number(root, "sweep.resumed"));
    if (*get_string(root, "sweep.reference"))
        text_printf(&line, ", checked against %s", get_string(root, "sweep.reference"));
    else
        text_add(&line, ", outputs not checked");
    size_t i;
    json_t *name;
    json_array_foreach (get(root, "sweep.problem"), i, name)
        text_printf(&line, "%s%s", i ? " and " : ", for each ", get_string(name, ""));
    add_folded(out, "", &line);
}

void text_sweep(struct text *out, const json_t *root, const clroof_style *style)
{
    struct arena arena = { 0 };
    const clroof_result *result = RECORD_READ(&arena, clroof_result, root);
    g_autofree struct standing *typed = standings(result);
    struct json_standing *list = g_new0(struct json_standing, result->kernels.count + 1);
    for (size_t i = 0; typed[i].kernel; i++)
        list[i] = (struct json_standing){ json_array_get(get(root, "kernels"),
                                                         typed[i].kernel - result->kernels.items),
                                          typed[i].place, typed[i].rivals };
    arena_free(&arena);
    add_heading(out, root);
    for (const struct json_standing *first = list; first->row; first += first->rivals)
        add_problem(out, root, first, style);
    add_failures(out, root);
    if (list->row && !list[list->rivals].row && *get_string(list->row, "rank"))
        text_findings(out, list->row, style);
    add_result_notes(out, root);
    free(list);
}
