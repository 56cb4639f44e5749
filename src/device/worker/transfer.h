/* Round trips between host and device. Each side of the kernel has memory that is handed to the
 * device and taken back, by whatever calls its method needs. */
#pragma once

#include "device/worker/worker.h"

worker_handler serve_transfer;
