/* Launching bound calls, once or against both clocks. */
#ifndef DEVICE_WORKER_ENQUEUE_H
#define DEVICE_WORKER_ENQUEUE_H

#include "device/worker/worker.h"

worker_handler serve_launch, serve_time;

#endif
