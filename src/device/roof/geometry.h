/* The shape of the memory system, from how time changes with the pattern of access. */
#ifndef DEVICE_ROOF_GEOMETRY_H
#define DEVICE_ROOF_GEOMETRY_H

#include "device/roof/prober.h"

/* It builds on the caches. */
void measure_geometry(struct prober *prober);

#endif
