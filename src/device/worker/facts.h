/* What a driver says of a device. */
#pragma once

#include "device/worker/worker.h"

/* A refused query leaves that one fact unknown. The platform and index are the caller's to fill. */
struct device_facts facts_query(cl_device_id device, struct arena *arena);
