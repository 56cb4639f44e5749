/* Giving a kernel its arguments and range, and refusing a range that cannot run. */
#pragma once

#include "device/worker/worker.h"

worker_handler serve_bind, serve_resources;
