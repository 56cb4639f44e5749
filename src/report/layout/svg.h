/* One figure as a file of its own. This layout takes no other block. */
#ifndef REPORT_LAYOUT_SVG_H
#define REPORT_LAYOUT_SVG_H

#include "report/page/page.h"

extern const struct layout svg_layout;

#endif
