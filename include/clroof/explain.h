/* The rules behind findings (docs/findings.md). These functions are safe on any thread. */
#ifndef CLROOF_EXPLAIN_H
#define CLROOF_EXPLAIN_H

#include <stdbool.h>

#include "clroof/error.h"

CLROOF_BEGIN

/* Whether findings can have this "rule". If not, `error` lists those that they can. */
CLROOF_API bool clroof_rule_exists(const char *rule, clroof_error *error);

/* A lesson on one rule, verdict or hazard, or a list of them if `rule` is NULL, to be released with
 * free(). On failure returns NULL and fills `error`. */
CLROOF_API char *clroof_explain(const char *rule, clroof_error *error);

CLROOF_END

#endif
