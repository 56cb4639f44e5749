/* Several results as one: clroof_overlay() makes it. */
#pragma once

#include "result/result.h"

/* The one of `result->results` that a kernel came from, or else `result` itself. */
const clroof_result *overlay_source(const clroof_result *result,
                                    const struct kernel_result *kernel);
