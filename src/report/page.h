/* A report as headings, sentences and tables. Each view is written once against this, and comes
 * out as HTML, Markdown or text. Every string passed in is plain text, and is escaped here. */
#ifndef REPORT_PAGE_H
#define REPORT_PAGE_H

#include "base/arena.h"
#include "base/units.h"
#include "report/report.h"

enum { MAX_SECTIONS = 100 };

struct page {
    struct text *out;
    clroof_format format;
    struct arena arena;
    int depth;                            /* of open folds */
    const json_t *sections[MAX_SECTIONS]; /* the kernels that have a section to link to */
    size_t section_count;
};

/* Zeroed memory that lasts as long as the page. NULL fails the report, and needs no more. */
void *page_array(struct page *page, size_t count, size_t size);

/* A string that lasts as long as the page; never NULL. */
const char *say(struct page *page, const char *format, ...) PRINTF_LIKE(2, 3);

/* Takes over `text`, likewise. */
const char *say_text(struct page *page, struct text *text);

/* A figure, likewise; "" if it is unknown. */
const char *known(struct page *page, struct shown figure);

/* All three, or "" if `part` is. */
const char *around(struct page *page, const char *before, const char *part, const char *after);

/* Both, with `gap` between them unless one is "". */
const char *joined(struct page *page, const char *first, const char *gap, const char *second);

/* With a capital and a full stop. */
const char *sentence(struct page *page, const char *words);

/* The number of a kernel's section, counted from 1; 0 if it has none. */
size_t page_section(const struct page *page, const json_t *kernel);

/* Blocks whose text is "" are left out. A tone is a class in page.css. */
void page_title(struct page *page, const char *title, const char *subtitle);
void page_verdict(struct page *page, const char *tone, const char *headline, const char *reason);
void page_heading(struct page *page, const char *heading);
void page_paragraph(struct page *page, const char *words);
void page_caption(struct page *page, const char *words);
void page_code(struct page *page, const char *code);

/* A list of sentences under a heading. */
void page_notes(struct page *page, const char *heading, const json_t *notes);

/* A few headline figures. Those whose value is "" are left out. */
struct tile {
    const char *name, *value, *remark;
};
void page_tiles(struct page *page, const struct tile *tiles, size_t count);

/* A part that the reader can open. `section` is a number from page_section(), or 0. */
void page_fold(struct page *page, const char *title, const char *remark, bool open, size_t section);
void page_unfold(struct page *page);

/* Markup for layout, which only HTML gets. */
void page_layout(struct page *page, const char *html);

#endif
