/* Building programs, and asking the driver about their kernels. */
#pragma once

#include "device/worker/worker.h"

worker_handler serve_build, serve_kernels;

/* For g_free(). */
char *build_log(const struct worker *worker, cl_program program);

/* Builds a new program and puts it in the request's slot, or else releases it. */
bool build_program(struct worker *worker, cl_program program, const json_t *request,
                   clroof_error *error);
