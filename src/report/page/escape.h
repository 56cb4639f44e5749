/* Keeping users' text as text: kernel names, paths and source may hold anything. */
#pragma once

#include <glib.h>

#include "base/error.h"

/* Valid UTF-8 for g_free(), with `stand_in` for each character that XML forbids, that a terminal
 * would obey or that reorders the text around it. NULL gives "". All below pass through here. */
char *printable(const char *string, const char *stand_in);

/* Each appends `string` to `out`. */
typedef void escaper(GString *out, const char *string);

/* For HTML and XML, in content and in quoted attributes alike. */
escaper escape_markup;

/* On one line, safe in a table, and starting no link, mention, emphasis or formula. */
escaper escape_markdown;

/* The same within a block of HTML in Markdown, where a backslash escapes nothing. */
escaper escape_markdown_html;

/* A fenced block that `string` cannot close. */
escaper escape_markdown_block;

/* One field, quoted if need be, that no spreadsheet takes for a formula. */
escaper escape_csv;

/* For text that is JSON already, whose readers then get the same strings back. */
escaper escape_json;

/* As `escape`, with a <code> element for each part that stands between backticks. */
void escape_prose(GString *out, const char *string, escaper *escape);

/* As g_string_append_printf(), but every %s goes through escape_markup(), so that forgetting to is
 * not possible. It knows %s, %d, %zu, %% and %f; the last is written to one decimal place, with a
 * point in any locale, and is always finite. */
void markup(GString *out, const char *format, ...) PRINTF_LIKE(2, 3);
