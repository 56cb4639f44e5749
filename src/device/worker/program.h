/* Building programs, and asking the driver about their kernels. */
#ifndef DEVICE_WORKER_PROGRAM_H
#define DEVICE_WORKER_PROGRAM_H

#include "device/worker/worker.h"

worker_handler serve_build, serve_kernels;

#endif
