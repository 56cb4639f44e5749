/* Global memory: DRAM, the caches in front of it, and a kernel that climbs the roof. */
#pragma once

#include "device/roof/probe.h"

/* A second call raises the figures that now come out higher. */
void measure_dram(struct prober *prober);

/* These two build on DRAM's figures. */
void measure_caches(struct prober *prober);
void measure_intensity(struct prober *prober);

/* Holds the caches against DRAM's final figures. */
void settle_caches(struct prober *prober);
