/* What has to be waited for: memory, barriers, atomics and launches. */
#pragma once

#include "device/roof/probe.h"

/* It builds on the caches. */
void measure_latency(struct prober *prober);

void measure_atomics(struct prober *prober);
void measure_launch(struct prober *prober);
