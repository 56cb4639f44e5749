/* One of several launches that fails takes its place in the result, so the others are not lost. */
#pragma once

#include "launch/launch.h"
#include "result/result.h"

/* Adds the launch's `kernel` to the result, or the failure in `error` if that is NULL, and returns
 * the entry. A kernel that ends after `cancel` has holes, and counts as failed. Returns NULL if the
 * whole call should fail, which is when no other launch can be in the result. */
struct kernel_result *add_launch(clroof_result *result, const clroof_launch *launch, bool several,
                                 const struct kernel_result *kernel, const clroof_cancel *cancel,
                                 clroof_error *error);
