/* How far clroof can be trusted on a device (docs/selftest.md). */
#ifndef CLROOF_SELFTEST_H
#define CLROOF_SELFTEST_H

#include "clroof/options.h"
#include "clroof/result.h"

CLROOF_BEGIN

/* Analyses built-in kernels whose answers are known, and judges what comes out. `kernels` names
 * those to run, up to a NULL; none, or NULL, means all. The options cannot change what is analysed:
 * their model, roof, targets, budget, `no_timing`, `cold` and `emit_dir` are ignored.
 *
 * A check that fails is part of the result, whose "selftest.outcome" is "passed", "failed" or
 * "undecided". The result has no absolute path, and no user's or host's name. If nothing could be
 * tried, returns NULL and fills `error`. Free with clroof_result_free(). */
CLROOF_API clroof_result *clroof_selftest(const char *const *kernels, const clroof_options *options,
                                          clroof_error *error);

CLROOF_END

#endif
