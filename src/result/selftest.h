/* What `clroof selftest` adds to a result; docs/selftest.md says what each key means. */
#pragma once

#include "result/schema.h"

enum aspect {
    ASPECT_UNKNOWN,
    ASPECT_OUTPUT,
    ASPECT_CLOCK,
    ASPECT_CEILINGS,
    ASPECT_CONTROL_OUTPUT,
    ASPECT_CONTROL_TIME,
    ASPECT_COUNTS,
    ASPECT_VERDICTS,
    ASPECT_GAINS,
};
enum { ASPECT_END = ASPECT_GAINS + 1 };

enum ruling { RULING_NONE, RULING_PASSED, RULING_UNDECIDED, RULING_FAILED };

/* One known answer, beside clroof's. */
struct self_check {
    enum aspect aspect;
    const char *kernel;
    enum ruling outcome;
    double ratio;       /* of what was found to what is known, if that was timed; else NAN */
    const char *found;  /* in words */
    const char *reason; /* why it is undecided, where that is not plain; or NULL */
};
typedef LIST(struct self_check) self_check_list;

struct selftest_summary {
    enum ruling outcome;
    double seconds;
    self_check_list checks;
};

extern const struct schema aspect_schema, ruling_schema, self_check_schema, selftest_summary_schema;

/* Failed if any check of it failed; else passed if most passed; RULING_NONE if it has no check. */
enum ruling aspect_ruling(const self_check_list *checks, enum aspect aspect);

/* The worst of the aspects. */
enum ruling selftest_ruling(const self_check_list *checks);
