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

bool grid_is_headed(const struct grid *grid)
{
    for (size_t column = 0; column < grid->columns; column++)
        if (*grid->cells[column].heading)
            return true;
    return false;
}

size_t grid_width(const struct grid *grid, size_t column)
{
    size_t width = 0;
    for (size_t row = 0; row < grid->rows; row++)
        width =
            MAX(width, (size_t)g_utf8_strlen(grid->cells[row * grid->columns + column].text, -1));
    return width;
}

static size_t rows_kept(const struct table *table)
{
    size_t most = table->most_rows ? table->most_rows : table->page->layout->most_rows;
    return MIN(table->rows, table->lead && !table->page->detailed ? table->lead : most);
}

void table_row(struct table *table, enum weight weight)
{
    if (!table->rows++)
        table->cells = g_array_new(FALSE, FALSE, sizeof(struct cell));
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
    g_array_append_val(table->cells, cell);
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

/* Takes over the table's cells, and leaves out the empty columns. */
static struct grid grid_of(struct table *table)
{
    size_t rows = rows_kept(table), columns = table->cells->len / rows, kept = 0;
    struct cell *cells = arena_keep(&table->page->arena, g_array_free(table->cells, FALSE));
    bool *filled = page_array(table->page, bool, columns);
    for (size_t i = 0; i < rows * columns; i++)
        filled[i % columns] |= *cells[i].text != '\0';
    for (size_t i = 0; i < rows * columns; i++)
        if (filled[i % columns])
            cells[kept++] = cells[i];
    return (struct grid){ cells, rows, kept / rows };
}

bool table_end(struct table *table)
{
    struct page *page = table->page;
    struct grid all = table->rows ? grid_of(table) : (struct grid){ 0 };
    if (!all.columns)
        return false;
    size_t lead = table->lead ? MIN(table->lead, all.rows) : all.rows;
    page_text(page, TEXT_HEADING, table->heading);
    page->layout->grid(page, &(struct grid){ all.cells, lead, all.columns });
    if (lead < all.rows) {
        page_fold(page, (struct fold){ compose(page, "%zu more", all.rows - lead) });
        page->layout->grid(
            page, &(struct grid){ all.cells + lead * all.columns, all.rows - lead, all.columns });
        page_unfold(page);
    }
    if (all.rows < table->rows)
        page_text(page, TEXT_CAPTION,
                  compose(page, "and %zu more, which the CSV and JSON forms hold",
                          table->rows - all.rows));
    return true;
}
