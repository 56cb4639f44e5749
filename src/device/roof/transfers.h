/* Host and device: each means of transfer as a fixed cost and a rate. */
#ifndef DEVICE_ROOF_TRANSFERS_H
#define DEVICE_ROOF_TRANSFERS_H

#include "device/roof/prober.h"

void measure_transfers(struct prober *prober);

#endif
