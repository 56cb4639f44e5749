/* A launch as the user gave it. It is resolved in two steps, because the arguments mean nothing
 * until the program is compiled: launch/program.h, then launch/plan.h. */
#pragma once

#include <glib.h>

#include "base/json.h"
#include "clroof/launch.h"

enum { PARAM_LIMIT = 64 };

/* Only src/launch looks inside, and the digest that saved sweeps hold. */
struct clroof_launch {
    /* As a launch file would hold it, with settings applied and paths usable from the current
     * folder. "params" maps each name to a list of numbers or strings; "where" is a list. */
    json_t *contents;
    json_t *file_params;  /* the names of the parameters that no flag has given */
    bool embedded;        /* its source is one of the files under cl/ */
    bool borrowed;        /* it was written for another kernel, which may take more arguments */
    char *path;           /* that it was opened by, or NULL */
    clroof_error *defect; /* of a stand-in; else NULL */
    struct launch_memory *memory; /* or NULL */
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(clroof_launch, clroof_launch_free)

/* A launch from the contents of a launch file, whose larger parts it shares. Paths are relative to
 * `folder`, or name files under cl/ when `folder` is NULL. */
clroof_launch *launch_from_json(const json_t *contents, const char *folder, clroof_error *error);

/* The launch file that is built in as cl/`path`. */
clroof_launch *launch_built_in(const char *path, clroof_error *error);

/* One that can be changed without changing `launch`. */
clroof_launch *launch_copy(const clroof_launch *launch);

/* A copy that runs another kernel of the source, on those of the arguments that it takes. */
clroof_launch *launch_borrow(const clroof_launch *launch, const char *kernel);

/* The value with which a sweep's parameter is built and planned, which is its first; or NULL. */
const json_t *launch_param(const clroof_launch *launch, const char *name);

/* Gives an argument as a launch file in the current folder would. */
bool launch_set_argument(clroof_launch *launch, const char *name, const json_t *given,
                         clroof_error *error);
