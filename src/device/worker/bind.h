/* Giving a kernel its arguments and range, and refusing a range that cannot run. */
#ifndef DEVICE_WORKER_BIND_H
#define DEVICE_WORKER_BIND_H

#include "device/worker/worker.h"

worker_handler serve_bind, serve_resources;

#endif
