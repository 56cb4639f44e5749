/* A device's ceilings. */
#ifndef DEVICE_ROOF_ROOF_H
#define DEVICE_ROOF_ROOF_H

#include "device/device.h"
#include "result/roof.h"

/* The "roof" object of a result (docs/roof.md): from the options' roof file if there is one,
 * else from the cache, else measured now and cached. */
struct roof *roof_obtain(struct device *device, struct arena *arena, clroof_error *error);

/* A bridge, until its callers are typed. */
json_t *roof_get(struct device *device, clroof_error *error);

#endif
