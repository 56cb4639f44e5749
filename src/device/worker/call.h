/* Calls: giving a kernel its arguments and range, refusing a range that cannot run, and launching
 * it, once or against both clocks. */
#pragma once

#include "device/worker/worker.h"

worker_handler serve_bind, serve_resources, serve_launch, serve_time;

/* 0 if the driver will not say. */
double kernel_fact(const struct worker *worker, cl_kernel kernel, cl_kernel_work_group_info name);

/* The kernel's sub-group size in groups of `local`, whose sides may be 0; 0 likewise. */
double kernel_lanes(const struct worker *worker, cl_kernel kernel, const size_t local[3]);
