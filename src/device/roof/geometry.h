/* The shape of the memory system, from how time changes with the pattern of access. */
#pragma once

#include "device/roof/probe.h"

/* Sets the prober's units, by growing a launch until its rate levels off. */
void measure_units(struct prober *prober);

/* It builds on the caches. */
void measure_geometry(struct prober *prober);
