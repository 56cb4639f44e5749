/* The long report, as one file with no scripts. */
#pragma once

#include "report/page/page.h"

extern const struct layout html_layout;

/* What stands before and after the blocks. */
void html_begin(struct page *page, const char *title, const char *command);
void html_end(struct page *page, const char *footer);
