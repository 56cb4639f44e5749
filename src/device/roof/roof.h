/* A device's ceilings. */
#ifndef DEVICE_ROOF_ROOF_H
#define DEVICE_ROOF_ROOF_H

#include "device/device.h"

/* The "roof" object of a result (docs/roof.md): from the options' roof file if there is one,
 * else from the cache, else measured now and cached. */
json_t *roof_get(struct device *device, clroof_error *error);

#endif
