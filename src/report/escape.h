/* Keeping users' text as text: kernel names, paths and source may hold anything. */
#ifndef REPORT_ESCAPE_H
#define REPORT_ESCAPE_H

#include "base/text.h"

/* For HTML and XML, in content and in quoted attributes alike. */
void escape_markup(struct text *out, const char *string);

/* As text_printf(), but every %s goes through escape_markup(), so that forgetting to is not
 * possible. It knows %s, %d, %zu, %% and %f; the last is written to one decimal place, with a
 * point in any locale, and is always finite. */
void markup(struct text *out, const char *format, ...) PRINTF_LIKE(2, 3);

/* On one line, safe in a table, and starting no link, mention, emphasis or formula. */
void escape_markdown(struct text *out, const char *string);

/* The same within a block of HTML in Markdown, where a backslash escapes nothing. */
void escape_markdown_html(struct text *out, const char *string);

/* A fenced block that `string` cannot close. */
void escape_markdown_block(struct text *out, const char *string);

/* One field, quoted if need be, that no spreadsheet takes for a formula. */
void escape_csv(struct text *out, const char *string);

#endif
