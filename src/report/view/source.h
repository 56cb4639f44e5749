/* A kernel's source, with each line's costs beside it and its findings in place. */
#ifndef REPORT_VIEW_SOURCE_H
#define REPORT_VIEW_SOURCE_H

#include "report/page/page.h"
#include "result/kernel.h"

/* Adds nothing unless the page wants listings. */
void add_source(struct page *page, const struct kernel_result *kernel);

#endif
