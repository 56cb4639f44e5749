/* A kernel's source, with each line's costs beside it and its findings in place. */
#pragma once

#include "report/page/page.h"
#include "result/kernel.h"

/* Adds nothing unless the page wants listings. */
void add_source(struct page *page, const struct kernel_result *kernel);
