/* Tables on a page. A column comes to be when a cell first names its heading, and is left out if
 * all its cells are "", so a view need not ask which figures a result has. */
#ifndef REPORT_TABLE_H
#define REPORT_TABLE_H

#include "report/page.h"

enum { MAX_COLUMNS = 24 };

enum cell_kind { CELL_WORDS, CELL_NAME, CELL_FIGURE, CELL_BADGE, CELL_BAR };

struct cell {
    const char *text;
    const char *tone; /* a class in page.css, or NULL */
    double bar;       /* the filled share of a CELL_BAR */
    size_t section;   /* what it links to, from page_section() */
};

/* Starts as { page }. */
struct table {
    struct page *page;
    struct column {
        const char *heading;
        enum cell_kind kind;
        size_t width; /* of its widest cell, in characters */
    } columns[MAX_COLUMNS];
    size_t column_count;
    struct row *first, *last;
};

/* `tone` may be NULL. */
void table_row(struct table *table, const char *tone);

void table_cell(struct table *table, const char *heading, enum cell_kind kind, struct cell cell);
void table_words(struct table *table, const char *heading, const char *words);
void table_name(struct table *table, const char *heading, const char *name);
void table_figure(struct table *table, const char *heading, struct shown figure);
void table_bar(struct table *table, const char *heading, struct shown figure, double share,
               const char *tone);

/* A row of a name and its value, unless the value is "". */
void table_fact(struct table *table, const char *name, const char *value);

/* Writes the table under `heading`, if it holds anything, and says whether it did. */
bool table_end(struct table *table, const char *heading);

#endif
