/* Launching bound calls, once or against both clocks. */
#pragma once

#include "device/worker/worker.h"

worker_handler serve_launch, serve_time;
