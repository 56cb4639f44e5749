/* Measuring a roof. */
#pragma once

#include "device/device.h"
#include "result/roof.h"

/* Restarts the device if a probe brings its process down, which voids the caller's handles.
 * Fails only if no ceiling at all could be measured, or the device keeps failing. */
struct roof *roof_measure(struct device *device, bool full, struct arena *arena,
                          clroof_error *error);

/* Whether other programs are taking processors from a device that runs on them. */
bool host_is_busy(const struct device *device);
