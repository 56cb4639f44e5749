/* Pieces that the text reports share. */
#ifndef REPORT_TERMINAL_H
#define REPORT_TERMINAL_H

#include "report/report.h"

enum { COLUMNS = 80 };

/* Appends users' text with control characters replaced, so that it cannot drive the terminal. */
void terminal_plain(struct text *out, const char *string);

/* As terminal_plain(), in bold if the style has colour. */
void terminal_strong(struct text *out, const char *string, const clroof_style *style);

/* As terminal_plain(), after `lead`, folded at spaces under itself, and ending the line. */
void terminal_paragraph(struct text *out, const char *lead, const char *string);

#endif
