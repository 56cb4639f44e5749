/* Copying a launch's arguments to files. The copies go on the application's queue, behind the
 * events that the launch waits for, and nothing here waits for them: the launch may depend on a
 * user event that the application sets only after the call returns. */
#pragma once

#include "capture/snapshots.h"

/* False if the argument cannot be put in a launch file. A pointer stands for its allocation if
 * `whole`, else for the rest of it. */
bool describe_object(const struct arg *arg, bool whole, struct arg_record *out);
bool copy_argument(struct launch *launch, struct snapshot *snapshot, cl_uint index);
