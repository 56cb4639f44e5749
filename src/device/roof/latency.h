/* What has to be waited for: memory, barriers, atomics and launches. */
#ifndef DEVICE_ROOF_LATENCY_H
#define DEVICE_ROOF_LATENCY_H

#include "device/roof/prober.h"

/* It builds on the caches. */
void measure_latency(struct prober *prober);

void measure_atomics(struct prober *prober);
void measure_launch(struct prober *prober);

#endif
