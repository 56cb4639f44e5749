/* A launch as the user gave it. It is resolved in two steps, because the arguments mean nothing
 * until the program is compiled: launch/program.h, then launch/plan.h. */
#pragma once

#include "base/expr.h"
#include "base/json.h"
#include "clroof/launch.h"

/* A launch from the contents of a launch file, which it copies. Paths are relative to `folder`,
 * or name files under cl/ when `folder` is NULL. */
clroof_launch *launch_from_json(const json_t *contents, const char *folder, clroof_error *error);

/* The launch as a launch file would hold it, with settings applied and paths usable from the
 * current folder. "params" maps each name to a list of numbers or strings; "where" is a list. */
const json_t *launch_contents(const clroof_launch *launch);

/* Whether its source is one of the files under cl/. */
bool launch_is_embedded(const clroof_launch *launch);

/* A new object with a value for every parameter: that in `params`, which may be NULL, else its
 * first. */
json_t *launch_params(const clroof_launch *launch, const json_t *params);

/* An expression over the parameters, the scalar arguments and the macros. */
bool launch_evaluate(const clroof_launch *launch, const json_t *params, const char *expression,
                     struct number *value, clroof_error *error);
