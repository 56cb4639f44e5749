#ifndef REPORT_TEXT_ROOFLINE_H
#define REPORT_TEXT_ROOFLINE_H

#include "report/report.h"

/* A small plot of a kernel's "roofline"; nothing if it has no place there. */
void text_roofline(struct text *out, const json_t *roofline);

#endif
