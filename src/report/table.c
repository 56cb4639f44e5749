#include "report/table.h"

#include <math.h>
#include <string.h>

#include "report/escape.h"
#include "report/terminal.h"

struct row {
    struct row *next;
    const char *tone;
    struct cell cells[MAX_COLUMNS];
};

static size_t characters(const char *string)
{
    size_t count = 0;
    for (; *string; string++)
        count += (*string & 0xc0) != 0x80;
    return count;
}

void table_row(struct table *table, const char *tone)
{
    struct row *row = page_array(table->page, 1, sizeof *row);
    if (!row)
        return;
    row->tone = tone;
    *(table->last ? &table->last->next : &table->first) = row;
    table->last = row;
}

void table_cell(struct table *table, const char *heading, enum cell_kind kind, struct cell cell)
{
    size_t at = 0;
    while (at < table->column_count &&
           (table->columns[at].kind != kind || !same(table->columns[at].heading, heading)))
        at++;
    if (at == MAX_COLUMNS || !table->last)
        return;
    if (at == table->column_count)
        table->columns[table->column_count++] = (struct column){ heading, kind };
    if (characters(cell.text) > table->columns[at].width)
        table->columns[at].width = characters(cell.text);
    table->last->cells[at] = cell;
}

void table_words(struct table *table, const char *heading, const char *words)
{
    table_cell(table, heading, CELL_WORDS, (struct cell){ words });
}

void table_name(struct table *table, const char *heading, const char *name)
{
    table_cell(table, heading, CELL_NAME, (struct cell){ name });
}

void table_figure(struct table *table, const char *heading, struct shown figure)
{
    table_cell(table, heading, CELL_FIGURE, (struct cell){ known(table->page, figure) });
}

void table_bar(struct table *table, const char *heading, struct shown figure, double share,
               const char *tone)
{
    table_cell(table, heading, CELL_BAR, (struct cell){ known(table->page, figure), tone, share });
}

void table_fact(struct table *table, const char *name, const char *value)
{
    if (!*value)
        return;
    table_row(table, NULL);
    table_name(table, "", name);
    table_words(table, "", value);
}

static bool is_figure(const struct column *column)
{
    return column->kind == CELL_FIGURE || column->kind == CELL_BAR;
}

static const char *text_of(const struct row *row, const struct table *table, size_t at)
{
    const char *text = row ? row->cells[at].text : table->columns[at].heading;
    return text ? text : "";
}

static const char *const kind_classes[] = { "words", "name", "figure", "state", "meter" };

static void html_cell(struct text *out, const struct column *column, const struct cell *cell)
{
    enum cell_kind kind = column->kind;
    const char *tone = cell->tone ? cell->tone : "";
    markup(out, "<td class=\"%s%s\">", kind_classes[kind],
           cell->text && characters(cell->text) > 32 ? " long" : "");
    if (!cell->text || !*cell->text)
        text_add(out, kind == CELL_FIGURE ? "<span class=\"none\">–</span>" : "");
    else if (kind == CELL_BAR)
        markup(out,
               "<div><span style=\"width:%fem\">%s</span>"
               "<u class=\"%s\"><i style=\"width:%f%%\"></i></u></div>",
               0.7 * (double)column->width, cell->text, tone, 100 * fmin(fmax(cell->bar, 0), 1));
    else if (kind == CELL_BADGE)
        markup(out, "<span class=\"badge %s\">%s</span>", tone, cell->text);
    else if (cell->section)
        markup(out, "<a href=\"#k%zu\">%s</a>", cell->section, cell->text);
    else
        escape_markup(out, cell->text);
    text_add(out, "</td>");
}

static void html_table(const struct table *table)
{
    struct text *out = table->page->out;
    bool headed = false;
    for (size_t at = 0; at < table->column_count; at++)
        headed |= *table->columns[at].heading != '\0';
    text_add(out, headed ? "<div class=\"table\"><table><thead><tr>"
                         : "<div class=\"table facts\"><table>");
    for (const struct column *c = table->columns; c < table->columns + table->column_count; c++)
        if (headed && c->width)
            markup(out, "<th class=\"%s\">%s</th>", kind_classes[c->kind], c->heading);
    text_add(out, headed ? "</tr></thead>\n" : "\n");
    for (const struct row *row = table->first; row; row = row->next) {
        markup(out, "<tr class=\"%s\">", row->tone ? row->tone : "");
        for (size_t at = 0; at < table->column_count; at++)
            if (table->columns[at].width)
                html_cell(out, &table->columns[at], &row->cells[at]);
        text_add(out, "</tr>\n");
    }
    text_add(out, "</table></div>\n");
}

/* A NULL `row` is that of the headings. */
static void markdown_row(const struct table *table, const struct row *row)
{
    struct text *out = table->page->out;
    for (size_t at = 0; at < table->column_count; at++) {
        if (!table->columns[at].width)
            continue;
        const char *text = text_of(row, table, at);
        bool strong = row && *text && !ends_with(text, " ") &&
                      (same(row->cells[at].tone, "bad") || same(row->tone, "best"));
        text_add(out, strong ? "| **" : "| ");
        escape_markdown(out, text);
        text_add(out, strong ? "** " : " ");
    }
    text_add(out, "|\n");
}

static void markdown_table(const struct table *table)
{
    struct text *out = table->page->out;
    markdown_row(table, NULL);
    for (const struct column *c = table->columns; c < table->columns + table->column_count; c++)
        if (c->width)
            text_add(out, is_figure(c) ? "|--:" : "|---");
    text_add(out, "|\n");
    for (const struct row *row = table->first; row; row = row->next)
        markdown_row(table, row);
    text_add(out, "\n");
}

static size_t text_width(const struct column *column)
{
    size_t heading = characters(column->heading);
    return !column->width ? 0 : column->width > heading ? column->width : heading;
}

/* Columns that would pass the terminal's edge are left out, after the first three. */
static void text_row(const struct table *table, const struct row *row)
{
    struct text *out = table->page->out;
    size_t edge = 0, owed = 0, shown = 0;
    for (size_t at = 0; at < table->column_count; at++) {
        const struct column *column = &table->columns[at];
        const char *text = text_of(row, table, at);
        size_t width = text_width(column);
        if (!width || (++shown > 3 && edge + 2 + width > COLUMNS))
            continue;
        size_t padding = width - characters(text);
        edge += 2 + width;
        owed += 2 + (is_figure(column) ? padding : 0);
        if (*text) {
            text_repeat(out, ' ', owed);
            terminal_plain(out, text);
            owed = 0;
        }
        owed += is_figure(column) ? 0 : padding;
    }
    text_add(out, "\n");
}

bool table_end(struct table *table, const char *heading)
{
    bool filled = false;
    for (size_t at = 0; at < table->column_count; at++)
        filled |= table->columns[at].width > 0;
    if (!filled)
        return false;
    page_heading(table->page, heading);
    if (table->page->format == CLROOF_HTML) {
        html_table(table);
    } else if (table->page->format == CLROOF_MARKDOWN) {
        markdown_table(table);
    } else {
        text_row(table, NULL);
        for (const struct row *row = table->first; row; row = row->next)
            text_row(table, row);
        text_add(table->page->out, "\n");
    }
    return true;
}
