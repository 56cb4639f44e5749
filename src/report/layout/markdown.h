/* The long report without its plots and source, for a pull request or a job summary. */
#ifndef REPORT_LAYOUT_MARKDOWN_H
#define REPORT_LAYOUT_MARKDOWN_H

#include "report/page/page.h"

extern const struct layout markdown_layout;

#endif
