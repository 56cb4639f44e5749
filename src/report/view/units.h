/* How busy each unit is. */
#pragma once

#include "report/page/table.h"
#include "result/kernel.h"

/* "L2", "local memory"; "" for what is no unit. */
const char *unit_name(const struct unit *unit);

/* Whether the units are the evidence for the verdict. If not, the timed variants are. */
bool units_explain(const struct kernel_result *kernel);

void add_units(struct page *page, const struct kernel_result *kernel);

/* The same in a line: "arithmetic ~12%, L1 ~4%". */
const char *units_words(struct page *page, const struct kernel_result *kernel);
