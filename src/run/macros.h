/* A source may ask which device it is built for. clang cannot know the answer, so the device's own
 * compiler is asked about every name that a preprocessor condition tests. */
#pragma once

#include "device/device.h"
#include "launch/program.h"

/* The device's definitions of the macros that the source tests but does not define, as
 * rewriter_open() takes them. NULL only if asking cost the device its process. */
json_t *device_macros(struct device *device, const struct program *program, clroof_error *error);
