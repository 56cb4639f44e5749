/* The short report: 80 columns of ASCII, with bold as the only colour. */
#ifndef REPORT_LAYOUT_TERMINAL_H
#define REPORT_LAYOUT_TERMINAL_H

#include "report/page/page.h"

extern const struct layout terminal_layout;

#endif
