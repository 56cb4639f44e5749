/* Calls into CLBlast, which is opened at the first. */
#ifndef DEVICE_WORKER_BLAS_H
#define DEVICE_WORKER_BLAS_H

#include "device/worker/worker.h"

worker_handler serve_blas;

#endif
