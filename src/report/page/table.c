#include "report/page/table.h"

#include <math.h>

#include "report/page/words.h"

const char *cell_heading(struct page *page, const struct cell *cell)
{
    return cell->kind == CELL_SETTING ? cell->heading : capitalised(page, cell->heading);
}

const char *cell_text(struct page *page, const struct cell *cell)
{
    return cell->kind == CELL_LABEL ? capitalised(page, cell->text) : cell->text;
}

static size_t rows_kept(const struct table *table)
{
    size_t most = table->most_rows ? table->most_rows : table->page->layout->most_rows;
    return MIN(table->rows, table->lead && !table->page->detailed ? table->lead : most);
}

void table_row(struct table *table, enum weight weight)
{
    table->rows++;
    table->weight = weight;
}

void table_cell(struct table *table, struct cell cell)
{
    if (rows_kept(table) < table->rows)
        return;
    cell.heading = either(cell.heading, "");
    cell.text = arena_keep(&table->page->arena, g_utf8_make_valid(either(cell.text, ""), -1));
    cell.share = fmin(fmax(cell.share, 0), 1);
    cell.weight = table->weight;
    LIST_ADD(&table->page->arena, &table->cells, cell);
}

void table_label(struct table *table, const char *heading, const char *label)
{
    table_cell(table, (struct cell){ CELL_LABEL, heading, label });
}

void table_name(struct table *table, const char *heading, const char *name)
{
    table_cell(table, (struct cell){ CELL_NAME, heading, name });
}

void table_words(struct table *table, const char *heading, const char *words)
{
    table_cell(table, (struct cell){ CELL_WORDS, heading, words });
}

void table_figure(struct table *table, const char *heading, const char *figure)
{
    table_cell(table, (struct cell){ CELL_FIGURE, heading, figure });
}

void table_badge(struct table *table, const char *heading, const char *state, enum tone tone)
{
    table_cell(table, (struct cell){ CELL_BADGE, heading, state, tone });
}

void table_bar(struct table *table, const char *heading, const char *figure, double share,
               enum tone tone)
{
    table_cell(table, (struct cell){ CELL_BAR, heading, figure, tone, share });
}

static void add_pair(struct table *table, enum cell_kind kind, const char *name, const char *words)
{
    if (!has_text(words))
        return;
    table_row(table, ROW_PLAIN);
    table_cell(table, (struct cell){ kind, "", name });
    table_words(table, "", words);
}

void table_fact(struct table *table, const char *label, const char *words)
{
    add_pair(table, CELL_LABEL, label, words);
}

void table_entry(struct table *table, const char *name, const char *words)
{
    add_pair(table, CELL_NAME, name, words);
}

/* Leaves out the empty columns, and says how many remain. */
static size_t drop_empty_columns(struct page *page, struct cell *cells, size_t rows, size_t columns)
{
    bool *filled = page_array(page, bool, columns);
    size_t kept = 0;
    for (size_t i = 0; i < rows * columns; i++)
        filled[i % columns] |= *cells[i].text != '\0';
    for (size_t i = 0; i < rows * columns; i++)
        if (filled[i % columns])
            cells[kept++] = cells[i];
    return kept / rows;
}

static void add_grid(struct page *page, const struct cell *cells, size_t rows, size_t columns)
{
    int *widths = page_array(page, int, columns);
    bool headed = false;
    for (size_t i = 0; i < rows * columns; i++) {
        widths[i % columns] = MAX(widths[i % columns], (int)g_utf8_strlen(cells[i].text, -1));
        headed |= *cells[i].heading != '\0';
    }
    page->layout->grid(page, &(struct grid){ cells, rows, columns, widths, headed });
}

bool table_end(struct table *table)
{
    struct page *page = table->page;
    struct cell *cells = table->cells.items;
    size_t rows = rows_kept(table), lead = table->lead ? MIN(table->lead, rows) : rows;
    size_t columns = cells ? drop_empty_columns(page, cells, rows, table->cells.count / rows) : 0;
    if (!columns)
        return false;
    page_text(page, TEXT_HEADING, table->heading);
    add_grid(page, cells, lead, columns);
    if (lead < rows) {
        page_fold(page, (struct fold){ compose(page, "%zu more", rows - lead) });
        add_grid(page, cells + lead * columns, rows - lead, columns);
        page_unfold(page);
    }
    if (rows < table->rows)
        page_text(
            page, TEXT_CAPTION,
            compose(page, "and %zu more, which the CSV and JSON forms hold", table->rows - rows));
    return true;
}
