/* Calls into CLBlast, which is opened at the first. */
#pragma once

#include "device/worker/worker.h"

worker_handler serve_blas;
