/* Tables on a page. Every row is given the same cells in the same order, each with its column's
 * heading. A column whose cells are all empty is left out, so a view need not ask which figures a
 * result has. A table whose rows explain themselves has "" for every heading. */
#pragma once

#include "report/page/page.h"

enum cell_kind {
    CELL_LABEL,   /* a few of our words */
    CELL_NAME,    /* the user's, kept as they are */
    CELL_SETTING, /* a parameter's value, under the user's name for it */
    CELL_WORDS,   /* prose, which may be folded */
    CELL_FIGURE,
    CELL_BADGE, /* a state, in its tone */
    CELL_BAR    /* a figure with a bar in its tone, if there is room */
};

enum weight { ROW_PLAIN, ROW_STRONG, ROW_FAINT };

struct cell {
    enum cell_kind kind;
    const char *heading, *text;
    enum tone tone;
    double share;       /* of a bar that is filled */
    size_t section;     /* to link to, from page_section() */
    enum weight weight; /* its row's */
};

/* Starts as { page, heading }. */
struct table {
    struct page *page;
    const char *heading;
    size_t lead;      /* rows after so many are detail; 0 if none is */
    size_t most_rows; /* 0 for as many as the layout takes */
    LIST(struct cell) cells;
    size_t rows;
    enum weight weight;
};

/* What a layout is given: cells row by row, each with a heading and a text that are not NULL. */
struct grid {
    const struct cell *cells;
    size_t rows, columns;
    const int *widths; /* the characters in each column's longest text */
    bool headed;       /* some column has a heading */
};

static inline bool cell_is_figure(const struct cell *cell)
{
    return cell->kind == CELL_FIGURE || cell->kind == CELL_BAR;
}

/* For a layout that likes capitals: these have one, unless the words are the user's. */
const char *cell_heading(struct page *page, const struct cell *cell);
const char *cell_text(struct page *page, const struct cell *cell);

void table_row(struct table *table, enum weight weight);

void table_cell(struct table *table, struct cell cell);
void table_label(struct table *table, const char *heading, const char *label);
void table_name(struct table *table, const char *heading, const char *name);
void table_words(struct table *table, const char *heading, const char *words);
void table_figure(struct table *table, const char *heading, const char *figure);
void table_badge(struct table *table, const char *heading, const char *state, enum tone tone);
void table_bar(struct table *table, const char *heading, const char *figure, double share,
               enum tone tone);

/* A whole row of a label, or a name, and words on it; none if there are no words. */
void table_fact(struct table *table, const char *label, const char *words);
void table_entry(struct table *table, const char *name, const char *words);

/* Adds the table to the page if it holds anything, and says whether it did. */
bool table_end(struct table *table);
