/* How a roof and a place under it are read, in plots and tables alike. */
#pragma once

#include "report/page/page.h"
#include "result/roof.h"
#include "result/roofline.h"

const char *level_name(const struct roofline_level *level);
const char *cache_name(struct page *page, const struct roof *roof, size_t index);

/* "FLOP/s", or "IOP/s" under the integer ceiling. */
const char *rate_unit(enum arithmetic kind);

/* Under another device's roof, a kernel stands at the most that it could reach there. */
double roofline_height(const struct roofline_point *place);
