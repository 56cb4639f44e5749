/* One kernel: its verdict, the evidence, the findings and the source. */
#pragma once

#include "report/page/page.h"
#include "result/result.h"

/* All that follows its title. `result` gives the roof to draw it under; it is NULL in a section,
 * whose report has drawn all its kernels together. */
void add_kernel(struct page *page, const clroof_result *result, const struct kernel_result *kernel);

/* Which of a profiled kernel's launches was replayed, and where it was saved. */
void add_replayed(struct page *page, const struct kernel_result *kernel);
