/* A kernel's findings. */
#pragma once

#include "report/page/page.h"
#include "result/kernel.h"

struct diagnostic diagnostic_of(struct page *page, const struct kernel_result *kernel,
                                const struct finding *finding);

void add_findings(struct page *page, const struct kernel_result *kernel);
