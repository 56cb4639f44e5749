/* Pieces that the text reports of sweep, verify and compare share. */
#ifndef REPORT_TEXT_CHECKS_H
#define REPORT_TEXT_CHECKS_H

#include "report/terminal.h"

/* Appends "A=1 B=2", or "1 2" without `names`, as plain text. */
void add_params(struct text *out, const json_t *params, bool names);

/* As terminal_paragraph(), with the one line of a message that says most. */
void add_cause(struct text *out, const char *lead, const char *message);

/* The result's own "notes". */
void add_result_notes(struct text *out, const json_t *root);

/* Ends `line`, folds it into `out` after `lead`, and empties it. */
void add_folded(struct text *out, const char *lead, struct text *line);

#endif
