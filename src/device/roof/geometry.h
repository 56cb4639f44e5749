/* The shape of the memory system, from how time changes with the pattern of access. */
#pragma once

#include "device/roof/probe.h"

/* It builds on the caches. */
void measure_geometry(struct prober *prober);
