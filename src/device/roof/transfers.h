/* Host and device: each means of transfer as a fixed cost and a rate. */
#pragma once

#include "device/roof/probe.h"

void measure_transfers(struct prober *prober);
