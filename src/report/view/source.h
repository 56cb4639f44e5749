/* What points into a kernel's source: its findings, and the listing with each line's costs. */
#pragma once

#include "report/page/page.h"
#include "result/kernel.h"

void add_findings(struct page *page, const struct kernel_result *kernel);

/* Adds nothing unless the page wants listings. */
void add_source(struct page *page, const struct kernel_result *kernel);
