/* A device's ceilings. */
#pragma once

#include "device/device.h"
#include "result/roof.h"

/* The roof for an analysis, in `arena`: from the options' roof file if there is one, else from the
 * cache, else measured now and cached. The caller's handles stay valid. */
struct roof *roof_obtain(struct device *device, struct arena *arena, clroof_error *error);

/* If roof_obtain() will have to measure, lets a builder compile the probes meanwhile. */
void roof_foresee(struct device *device);

/* The device's own roof, for the flags of clroof_roof(). It is measured in the device's own
 * process, which is then fit only to be closed. */
struct roof *roof_of_device(struct device *device, unsigned flags, struct arena *arena,
                            clroof_error *error);

/* Whether other programs are taking processors from a device that runs on them. */
bool host_is_busy(const struct device *device);
