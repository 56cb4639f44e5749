/* Listing the devices with what their drivers say of them, and opening one by its place. */
#pragma once

#include "device/worker/worker.h"

worker_handler serve_list, serve_open;
