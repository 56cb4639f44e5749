/* The roofline in a few lines of text: both axes logarithmic, the kernel as a star. */
#pragma once

#include "report/page/page.h"
#include "result/roofline.h"

/* "" if the kernel has no place there. */
const char *sketch_roofline(struct page *page, const struct roofline_point *place);
