/* Listing the devices, and opening one by its place. */
#ifndef DEVICE_WORKER_PLATFORM_H
#define DEVICE_WORKER_PLATFORM_H

#include "device/worker/worker.h"

worker_handler serve_list, serve_open;

#endif
